// Memory operations that the threads of a block carry out together.
#pragma once

#include <hip/hip_runtime.h>

extern "C" {
__device__ void transfer_copy(void* to, const void* from, size_t bytes);

// With the option wide_copy.
__device__ void transfer_copy_wide(uint4* to, const uint4* from, size_t count);

// With the option checksum. Adds the bytes to *sum.
__device__ void transfer_checksum(const unsigned char* data, size_t bytes, unsigned* sum);
}
