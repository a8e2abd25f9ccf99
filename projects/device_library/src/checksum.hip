// Sums a buffer's bytes, to check a transfer.
#include "transfer.h"

__device__ void transfer_checksum(const unsigned char* data, size_t bytes, unsigned* sum) {
  unsigned mine = 0;
  for (size_t i = threadIdx.x; i < bytes; i += blockDim.x) mine += data[i];
  atomicAdd(sum, mine);
}
