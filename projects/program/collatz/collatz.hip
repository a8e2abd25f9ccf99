// A device function that other files' kernels call, which takes relocatable device code.
#include "collatz.h"

__device__ unsigned collatz_steps(unsigned long long start) {
  unsigned steps = 0;
  for (auto n = start; n > 1; n = n % 2 == 0 ? n / 2 : 3 * n + 1) ++steps;
  return steps;
}
