// The Collatz sequence, on the device.
#pragma once

#include <hip/hip_runtime.h>

// How many steps take `start` to 1.
__device__ unsigned collatz_steps(unsigned long long start);
