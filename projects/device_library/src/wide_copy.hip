// Copies aligned memory sixteen bytes at a time.
#include "transfer.h"

__device__ void transfer_copy_wide(uint4* to, const uint4* from, size_t count) {
  for (size_t i = threadIdx.x; i < count; i += blockDim.x) to[i] = from[i];
}
