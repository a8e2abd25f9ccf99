// y = a * x + y, with the host function that launches it.
#include <hip/hip_runtime.h>

extern "C" __global__ void saxpy(float a, const float* x, float* y, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) y[i] += a * x[i];
}

hipError_t launch_saxpy(float a, const float* x, float* y, unsigned count) {
  constexpr unsigned block = 256;
  saxpy<<<(count + block - 1) / block, block>>>(a, x, y, count);
  return hipGetLastError();
}
