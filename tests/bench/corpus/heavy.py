"""One HIP source with many kernels, each of which keeps the optimiser and the back end busy."""

from random import Random
from string import Template

from bench import Files

HEAD = """\
// Tiled matrix products, each with its own tile shape and activation.

#include <hip/hip_runtime.h>

constexpr int padding = 1;

template <int Rows, int Columns, int Depth, typename Activation>
__device__ void multiply(const float* a, const float* b, float* c, int size, Activation activate) {
  __shared__ float left[16 * Rows][Depth + padding], right[16 * Columns][Depth + padding];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * 16 * Rows + y, column = blockIdx.x * 16 * Columns + x;
  float sums[Rows][Columns] = {};
  for (int base = 0; base < size; base += Depth) {
    if (x < Depth)
      for (int i = 0; i < Rows; ++i) left[y + 16 * i][x] = a[(row + 16 * i) * size + base + x];
    if (y < Depth)
      for (int j = 0; j < Columns; ++j)
        right[x + 16 * j][y] = b[(base + y) * size + column + 16 * j];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < Depth; ++k)
#pragma unroll
      for (int i = 0; i < Rows; ++i)
#pragma unroll
        for (int j = 0; j < Columns; ++j) sums[i][j] += left[y + 16 * i][k] * right[x + 16 * j][k];
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < Rows; ++i)
#pragma unroll
    for (int j = 0; j < Columns; ++j)
      c[(row + 16 * i) * size + column + 16 * j] = activate(sums[i][j]);
}
"""

KERNEL = Template("""
__global__ void __launch_bounds__(256)
product_$number(const float* a, const float* b, float* c, int size) {
  constexpr int bias_$number = $bias;
  const auto activate = [](float sum) { return $activation + bias_$number; };
  multiply<$rows, $columns, $depth>(a, b, c, size, activate);
}
""")

ACTIVATIONS = ("fmaxf(sum, 0.0f)", "sum / (1.0f + expf(-sum))", "tanhf(sum)", "sum * fabsf(sum)")


def files(dice: Random, count: int) -> Files:
    kernels = (
        KERNEL.substitute(
            number=number, bias=dice.randrange(100, 900), activation=dice.choice(ACTIVATIONS),
            rows=dice.randint(4, 6), columns=dice.randint(4, 6), depth=dice.choice((12, 16)),
        )
        for number in range(count)
    )
    return {"src/products.hip": HEAD + "".join(kernels)}
