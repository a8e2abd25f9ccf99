"""Device-only sources: a HIP library with its kernel, freestanding C, and OpenCL."""

from collections.abc import Sequence
from random import Random
from string import Template

from bench import Files

CHANNEL = """\
#pragma once

#include <hip/hip_runtime.h>

#include <cstdint>

struct Channel {
  std::uint32_t* slots;
  std::uint32_t* head;
  std::uint32_t capacity;
};

"""

CHANNEL_PART = Template("""\
$includes

__device__ void send_$number(Channel channel, std::uint32_t value) {
  const std::uint32_t ticket = atomicAdd(channel.head, 1u);
  channel.slots[ticket % channel.capacity] = value * ${a}u;
  __threadfence();
}

__device__ std::uint32_t gather_$number(Channel channel) {
  std::uint32_t sum = 0;
  for (std::uint32_t i = threadIdx.x; i < channel.capacity; i += blockDim.x)
    sum += channel.slots[i] >> $b;
  for (int lanes = warpSize / 2; lanes > 0; lanes /= 2) sum += __shfl_xor(sum, lanes);
  return sum;
}
""")

GRID = """\
#pragma once

#include <stddef.h>
#include <stdint.h>

static inline size_t item(void) {
  return (size_t)__builtin_amdgcn_workgroup_id_x() * 64 + __builtin_amdgcn_workitem_id_x();
}
"""

C_PART = Template("""\
#include "grid.h"

uint32_t mix_$next(uint32_t value);

uint32_t mix_$number(uint32_t value) { return (value ^ value >> $b) * ${a}u; }

[[clang::amdgpu_kernel]] void fill_$number(uint32_t* out, size_t count, uint32_t key) {
  if (item() < count) out[item()] = mix_$next(key + (uint32_t)item());
}

[[clang::amdgpu_kernel]] void copy_$number(const uint64_t* in, uint64_t* out, size_t count) {
  for (size_t i = item() * $b; i < (item() + 1) * $b && i < count; ++i) out[i] = in[i];
}
""")

# Bodies of `kernel(global const float* in, global float* out, uint count)`.
OPENCL_KERNELS = {
    "blur": """float sum = 0;
  for (int offset = -$a; offset <= $a; ++offset)
    sum += in[clamp((int)i + offset, 0, (int)count - 1)];
  out[i] = sum / (2 * $a + 1);""",
    "tone": "if (i < count) out[i] = mix(in[i], native_exp(-in[i]), 1.0f / $a);",
    "pack": "if (4 * i < count) out[i] = dot(vload4(i, in), (float4)(1, $a, 2, 4));",
    "mirror": """local float row[64];
  row[get_local_id(0)] = in[i] * $a;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = row[63 - get_local_id(0)];""",
}


def merged_files(dice: Random, count: int) -> Files:
    files = {}
    declarations = calls = ""
    for number in range(count):
        extras = dice.sample(["<algorithm>", "<cstddef>", "<limits>", "<type_traits>"], 2)
        headers = dice.sample(['"channel.hpp"', *extras], 3)
        files[f"library/part_{number}.hip"] = CHANNEL_PART.substitute(
            includes="\n".join(f"#include {header}" for header in headers),
            number=number, a=dice.randrange(3, 999, 2), b=dice.randint(1, 7),
        )
        declarations += (
            f"__device__ void send_{number}(Channel channel, std::uint32_t value);\n"
            f"__device__ std::uint32_t gather_{number}(Channel channel);\n"
        )
        calls += f"  send_{number}(channel, gather_{number}(channel));\n"
    kernel = f'#include "channel.hpp"\n\n__global__ void relay(Channel channel) {{\n{calls}}}\n'
    return {**files, "include/channel.hpp": CHANNEL + declarations, "src/relay.hip": kernel}


def c_files(dice: Random, count: int) -> Files:
    sources = {
        f"src/part_{number}.c": C_PART.substitute(
            number=number, next=(number + 1) % count,
            a=dice.randrange(3, 99999, 2), b=dice.randint(2, 16),
        )
        for number in range(count)
    }
    return {"include/grid.h": GRID, **sources}


def opencl_files(dice: Random, count: int) -> Files:
    return {
        f"src/filter_{number}.cl": "\n".join(
            f"kernel void {name}(global const float* in, global float* out, uint count) {{\n"
            "  const size_t i = get_global_id(0);\n"
            f"  {Template(OPENCL_KERNELS[name]).substitute(a=dice.randint(2, 9))}\n}}\n"
            for name in dice.sample(list(OPENCL_KERNELS), dice.randint(1, 3))
        )
        for number in range(count)
    }


def tiny_files(names: Sequence[str]) -> Files:
    """The same small kernel under many names, for rows in which only the graph matters."""
    kernel = (
        '#include "grid.h"\n\n'
        "__attribute__((amdgpu_kernel)) void clear(uint32_t* out) { out[item()] = 0; }\n"
    )
    return {"include/grid.h": GRID, **{f"src/{name}.c": kernel for name in names}}
