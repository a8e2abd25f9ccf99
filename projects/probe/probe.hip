// A function that an instrumenting tool splices into other kernels.
#include <hip/hip_runtime.h>

// Nothing here calls it, so only `used` keeps it.
extern "C" __device__ __attribute__((used, noinline)) void count_visit(unsigned* visits) {
  atomicAdd(visits, 1u);
}
