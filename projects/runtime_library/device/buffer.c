// Fills buffers for the runtime's transfer queue.
#include <stdint.h>

constexpr uint64_t group_size = 64;

[[clang::amdgpu_kernel]] void buffer_fill(uint64_t* out, uint64_t pattern, uint64_t count) {
  const uint64_t i =
      __builtin_amdgcn_workgroup_id_x() * group_size + __builtin_amdgcn_workitem_id_x();
  if (i < count) out[i] = pattern;
}
