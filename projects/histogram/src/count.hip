#include <hip/hip_runtime.h>

#include "histogram/histogram.h"

constexpr unsigned block_count = 64;

// Each block counts in its own shared memory first, so that few atomics reach global memory.
extern "C" __global__ void count_bytes(const unsigned char* bytes, size_t size, unsigned* bins) {
  __shared__ unsigned counts[HISTOGRAM_BINS];
  const unsigned own = threadIdx.x;
  counts[own] = 0;
  __syncthreads();
  for (size_t at = blockIdx.x * HISTOGRAM_BINS + own; at < size;
       at += block_count * HISTOGRAM_BINS) {
    const unsigned value = bytes[at];
    if (value < HISTOGRAM_BINS) {
      atomicAdd(&counts[value], 1U);
    } else if (HISTOGRAM_COUNT_OVERFLOW) {
      atomicAdd(&counts[HISTOGRAM_BINS - 1], 1U);
    }
  }
  __syncthreads();
  atomicAdd(&bins[own], counts[own]);
}

int histogram_count(const unsigned char* bytes, size_t size, unsigned* bins) {
  count_bytes<<<block_count, HISTOGRAM_BINS>>>(bytes, size, bins);
  return hipGetLastError();
}
