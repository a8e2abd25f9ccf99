// Prints the length of the Collatz sequence of each of the first few numbers.
#include <cstdio>
#include <cstdlib>

#include "collatz.h"

__global__ void count_steps(unsigned* steps) {
  steps[threadIdx.x] = collatz_steps(threadIdx.x + 1);
}

static void check(hipError_t status) {
  if (status == hipSuccess) return;
  std::fprintf(stderr, "count_steps: %s\n", hipGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

int main() {
  constexpr unsigned count = 32;
  unsigned steps[count];
  unsigned* device_steps = nullptr;
  check(hipMalloc(&device_steps, sizeof steps));
  count_steps<<<1, count>>>(device_steps);
  check(hipGetLastError());
  check(hipMemcpy(steps, device_steps, sizeof steps, hipMemcpyDeviceToHost));
  check(hipFree(device_steps));
  for (unsigned i = 0; i < count; ++i) std::printf("%u: %u\n", i + 1, steps[i]);
}
