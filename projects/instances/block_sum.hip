// Sums each block's elements. ELEMENT and BLOCK_SIZE choose the instance.
#include <hip/hip_runtime.h>

template <typename T, unsigned BlockSize>
__global__ void block_sum(const T* in, T* sums) {
  __shared__ T partial[BlockSize];
  const unsigned thread = threadIdx.x;
  partial[thread] = in[blockIdx.x * BlockSize + thread];
  for (unsigned step = BlockSize / 2; step > 0; step /= 2) {
    __syncthreads();
    if (thread < step) partial[thread] += partial[thread + step];
  }
  if (thread == 0) sums[blockIdx.x] = partial[0];
}

template __global__ void block_sum<ELEMENT, BLOCK_SIZE>(const ELEMENT*, ELEMENT*);
