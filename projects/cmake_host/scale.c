// Multiplies each of a workgroup's values by one factor.
__attribute__((amdgpu_kernel)) void scale(float* values, float factor) {
  values[__builtin_amdgcn_workitem_id_x()] *= factor;
}
