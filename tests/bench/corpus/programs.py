"""Ordinary HIP programs: a few kernels, the host code that drives them, and untidy includes."""

from random import Random
from string import Template

from bench import Files

UTILITIES = """\
// Error checks, timing and device memory for every program.
#pragma once

#include <chrono>
#include <cstdlib>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

#include <hip/hip_runtime.h>

#define CHECK(call) check_status((call), #call, __LINE__)

inline void check_status(hipError_t status, const char* call, int line) {
  if (status == hipSuccess) return;
  std::ostringstream message;
  message << "line " << line << ": " << call << ": " << hipGetErrorString(status);
  std::cerr << message.str() << std::endl;
  std::exit(EXIT_FAILURE);
}

class Stopwatch {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};
"""

# Bodies of `kernel(const T* in, T* out, unsigned count)`, in which `i` is the thread's index.
KERNELS = {
    "scale": "if (i < count) out[i] = T($a) * in[i] + out[i] + bias;",
    "stencil": """if (i < $a || i + $a >= count) return;
  T sum = bias;
  for (int offset = -$a; offset <= $a; ++offset) sum += in[i + offset];
  out[i] = sum / T(2 * $a + 1);""",
    "reduce": """__shared__ T partial[$block];
  partial[threadIdx.x] = i < count ? in[i] : T(0);
  for (unsigned step = $block / 2; step > 0; step /= 2) {
    __syncthreads();
    if (threadIdx.x < step) partial[threadIdx.x] += partial[threadIdx.x + step];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = partial[0] + bias;""",
    "scan": """__shared__ T sums[$block];
  sums[threadIdx.x] = i < count ? in[i] : T(0);
  for (unsigned step = 1; step < $block; step *= 2) {
    __syncthreads();
    const T left = threadIdx.x >= step ? sums[threadIdx.x - step] : T(0);
    __syncthreads();
    sums[threadIdx.x] += left;
  }
  if (i < count) out[i] = sums[threadIdx.x] + bias;""",
    "histogram": """__shared__ unsigned bins[$block];
  bins[threadIdx.x] = bias;
  __syncthreads();
  for (unsigned j = i; j < count; j += gridDim.x * blockDim.x)
    atomicAdd(&bins[unsigned(in[j] * $a) % $block], 1u);
  __syncthreads();
  out[i] = T(bins[threadIdx.x]);""",
    "shuffle": """T value = i < count ? in[i] : T(0);
  for (int lanes = warpSize / 2; lanes > 0; lanes /= 2) value += __shfl_down(value, lanes);
  if (threadIdx.x % warpSize == 0) out[i / warpSize] = value * T($a) + bias;""",
    "damp": """if (i >= count) return;
  const float x = float(in[i]);
  out[i] = T(expf(-x / $a) * sinf(x) + sqrtf(fabsf(x) + bias));""",
    "polynomial": """static constexpr T weights[] = {$a, 3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5};
  if (i >= count) return;
  T value = bias;
  for (unsigned term = 0; term < i % 12; ++term) value = value * in[i] + weights[term];
  out[i] = value;""",
    "exchange": """const unsigned partner = i ^ (1u << $a);
  if (i >= count || partner >= count) return;
  const T mine = in[i], theirs = in[partner];
  out[i] = ((i < partner) == (mine < theirs) ? mine : theirs) + bias;""",
}

# Host code that looks at `std::vector<T> data`, with the headers that it needs.
CHORES = {
    "algorithm": """std::sort(data.begin(), data.end());
  std::cout << "median " << data[data.size() / 2] << '\\n';""",
    "numeric": """const double sum = std::accumulate(data.begin(), data.end(), 0.0);
  std::cout << "sum " << sum << '\\n';""",
    "cmath": """double squares = 0;
  for (T value : data) squares += std::pow(double(value), 2);
  std::cout << "norm " << std::sqrt(squares) << '\\n';""",
    "iomanip": """std::cout << std::fixed << std::setprecision(3) << data[0] << '\\n';""",
    "random": """std::mt19937 engine(data.size());
  std::uniform_int_distribution<size_t> pick(0, data.size() - 1);
  std::cout << "sample " << data[pick(engine)] << '\\n';""",
    "map": """std::map<int, int> tally;
  for (T value : data) ++tally[int(value)];
  std::cout << tally.size() << " buckets\\n";""",
    "fstream": """std::ofstream file("result.txt");
  for (T value : data) file << value << '\\n';""",
    "array": """const std::array<T, 2> ends{data.front(), data.back()};
  std::cout << ends[0] << " to " << ends[1] << '\\n';""",
    "cstdio": """std::printf("%zu values\\n", data.size());""",
    "cstring": """const T zero{};
  if (std::memcmp(data.data(), &zero, sizeof zero) == 0) std::cout << "starts at zero\\n";""",
    "limits": """if (data.back() == std::numeric_limits<T>::max()) std::cout << "saturated\\n";""",
    "iterator": """std::ostream_iterator<T> sink(std::cout, " ");
  for (size_t index = 0; index < 8; ++index) *sink++ = data[index];""",
    "memory": """const auto copy = std::make_unique<std::vector<T>>(data);
  std::cout << "kept " << copy->size() << '\\n';""",
    "cstdint": """std::cout << std::uint64_t(data.size()) * sizeof(T) << " bytes\\n";""",
}

PROGRAM = Template("""\
// Program $number: $summary.

$includes

using T = $type;

$kernels
int main() {
  constexpr unsigned count = 1u << $size;
  std::vector<T> data(count);
  for (unsigned index = 0; index < count; ++index) data[index] = T(index % $modulus);
  T *in = nullptr, *out = nullptr;
  CHECK(hipMalloc(&in, count * sizeof(T)));
  CHECK(hipMalloc(&out, count * sizeof(T)));
  CHECK(hipMemcpy(in, data.data(), count * sizeof(T), hipMemcpyHostToDevice));
$launches
  CHECK(hipMemcpy(data.data(), out, count * sizeof(T), hipMemcpyDeviceToHost));
  CHECK(hipFree(in));
  CHECK(hipFree(out));
  $chores
}
""")


def include_lines(dice: Random, standard: list[str], utilities: bool) -> str:
    """Three groups in any order; the standard headers are sorted in half of the files."""
    dice.shuffle(standard)
    if dice.random() < 0.5:
        standard.sort()
    groups = [["#include <hip/hip_runtime.h>"], [f"#include <{name}>" for name in standard]]
    if utilities:
        groups.append(['#include "utilities.hpp"'])
    dice.shuffle(groups)
    if dice.random() < 0.1:
        groups.insert(0, ["#define NDEBUG"])
    if not utilities:
        groups.append(["#define CHECK(call) if ((call) != hipSuccess) return 1"])
    return "\n\n".join("\n".join(group) for group in groups)


def program(dice: Random, number: int) -> str:
    names = dice.sample(list(KERNELS), dice.randint(1, 4))
    chores = dice.sample(list(CHORES), dice.randint(1, 5))
    utilities = dice.random() < 0.85
    block = dice.choice([64, 128, 256])
    kernels = "".join(
        f"__global__ void {name}_{number}(const T* in, T* out, unsigned count) {{\n"
        f"  constexpr int bias = {dice.randint(1, 9)};\n"
        "  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;\n"
        f"  {Template(KERNELS[name]).substitute(a=dice.randint(2, 7), block=block)}\n}}\n\n"
        for name in names
    )
    launches = "\n".join(
        f"  {name}_{number}<<<count / {block}, {block}>>>(in, out, count);\n"
        "  CHECK(hipGetLastError());"
        for name in names
    )
    if utilities:
        launches = (
            f"  const Stopwatch watch;\n{launches}\n  CHECK(hipDeviceSynchronize());\n"
            '  std::cout << watch.seconds() << " s\\n";'
        )
    return PROGRAM.substitute(
        number=number, summary=", ".join(names), kernels=kernels, launches=launches,
        includes=include_lines(dice, ["iostream", "vector", *chores], utilities),
        type=dice.choice(["float", "double", "int"]), size=dice.randint(12, 22),
        modulus=dice.randint(10, 999), chores="\n  ".join(CHORES[name] for name in chores),
    )


def kernel_file(dice: Random, number: int) -> str:
    """One kernel and the function that launches it."""
    name = dice.choice(list(KERNELS))
    body = Template(KERNELS[name]).substitute(a=dice.randint(2, 7), block=256)
    return (
        f"#include <hip/hip_runtime.h>\n\nusing T = {dice.choice(['float', 'double', 'int'])};\n\n"
        f"__global__ void {name}_{number}(const T* in, T* out, unsigned count) {{\n"
        f"  constexpr int bias = {dice.randint(1, 9)};\n"
        f"  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;\n  {body}\n}}\n\n"
        f"void launch_{number}(const T* in, T* out, unsigned count) {{\n"
        f"  {name}_{number}<<<count / 256, 256>>>(in, out, count);\n}}\n"
    )


def kernel_files(dice: Random, count: int) -> Files:
    return {f"src/kernel_{number:02}.hip": kernel_file(dice, number) for number in range(count)}


def files(dice: Random, count: int) -> Files:
    sources = {f"src/program_{number:02}.hip": program(dice, number) for number in range(count)}
    return {"include/utilities.hpp": UTILITIES, **sources}
