// The copy that every configuration has.
#include "transfer.h"

__device__ void transfer_copy(void* to, const void* from, size_t bytes) {
#ifdef TRANSFER_WIDE_COPY
  const size_t bits = reinterpret_cast<size_t>(to) | reinterpret_cast<size_t>(from) | bytes;
  if (bits % sizeof(uint4) == 0) {
    transfer_copy_wide(static_cast<uint4*>(to), static_cast<const uint4*>(from),
                       bytes / sizeof(uint4));
    return;
  }
#endif
  for (size_t i = threadIdx.x; i < bytes; i += blockDim.x) {
    static_cast<char*>(to)[i] = static_cast<const char*>(from)[i];
  }
}
