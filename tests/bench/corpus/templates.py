"""Template-heavy HIP: users of rocPRIM, and one source that defines turn into many instances."""

from random import Random
from string import Template

from bench import Files

# Each call runs twice: first to learn how much scratch memory it needs.
ALGORITHMS = {
    "sort": "rocprim::radix_sort_keys(scratch, bytes, in, out, count)",
    "scan": "rocprim::inclusive_scan(scratch, bytes, in, out, count, rocprim::plus<T>())",
    "reduce": "rocprim::reduce(scratch, bytes, in, out, T(0), count, rocprim::maximum<T>())",
    "unique": "rocprim::unique(scratch, bytes, in, out, kept, count, rocprim::equal_to<T>())",
}

ALGORITHM = Template("""\
// A device-wide $name.

$includes

using T = $type;

hipError_t ${name}_$number(T* in, T* out, [[maybe_unused]] unsigned* kept, size_t count) {
  const int attempts = 1;
  void* scratch = nullptr;
  size_t bytes = 0;
  const auto run = [&] { return $call; };
  hipError_t status = run();
  for (int attempt = 0; attempt < attempts && !scratch; ++attempt)
    status = hipMalloc(&scratch, bytes);
  if (status == hipSuccess) status = run();
  if (status != hipSuccess) std::cerr << "$name: " << hipGetErrorString(status) << '\\n';
  return scratch ? hipFree(scratch) : status;
}
""")

PRODUCT = """\
// A tiled matrix product, in which each thread computes Depth rows.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>
#include <type_traits>

template <typename T, int Tile, int Depth>
__global__ void product(const T* a, const T* b, T* c, std::size_t size, T gain) {
  using Sum = std::conditional_t<std::is_integral_v<T>, int, T>;
  __shared__ T left[Depth * Tile][Tile], right[Tile][Tile];
  const unsigned x = threadIdx.x, y = threadIdx.y;
  const std::size_t row = (blockIdx.y * Tile + y) * Depth, column = blockIdx.x * Tile + x;
  Sum sums[Depth] = {};
  for (std::size_t base = 0; base < size; base += Tile) {
    for (int d = 0; d < Depth; ++d) left[y * Depth + d][x] = a[(row + d) * size + base + x];
    right[y][x] = b[(base + y) * size + column];
    __syncthreads();
    for (int k = 0; k < Tile; ++k)
      for (int d = 0; d < Depth; ++d) sums[d] += left[y * Depth + d][k] * right[k][x];
    __syncthreads();
  }
  for (int d = 0; d < Depth; ++d) c[(row + d) * size + column] = T(sums[d] * gain);
}
"""

INSTANCE = Template("""\
// One instance of the product, chosen by ELEMENT, TILE and DEPTH.

#include "product.hpp"

template <typename T, int Tile, int Depth>
hipError_t multiply(const T* a, const T* b, T* c, unsigned size, hipStream_t stream) {
  const dim3 grid(size / Tile, size / (Tile * Depth)), block(Tile, Tile);
  product<T, Tile, Depth><<<grid, block, 0, stream>>>(a, b, c, size, T($gain));
  return hipGetLastError();
}

template hipError_t multiply<ELEMENT, TILE, DEPTH>(const ELEMENT*, const ELEMENT*, ELEMENT*,
                                                   unsigned, hipStream_t);
""")


def rocprim_files(dice: Random, count: int) -> Files:
    names = dice.sample(list(ALGORITHMS), len(ALGORITHMS))
    files = {}
    for number in range(count):
        name = names[number % len(names)]
        headers = dice.sample(["hip/hip_runtime.h", "rocprim/rocprim.hpp", "iostream"], 3)
        files[f"src/{name}_{number}.hip"] = ALGORITHM.substitute(
            name=name, number=number, call=ALGORITHMS[name],
            includes="\n".join(f"#include <{header}>" for header in headers),
            type=dice.choice(["int", "unsigned", "float"]),
        )
    return files


def instance_files(dice: Random) -> Files:
    instance = INSTANCE.substitute(gain=dice.randint(1, 9))
    return {"include/product.hpp": PRODUCT, "product.hip": instance}
