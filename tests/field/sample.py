"""The projects, and how a seeded sample of their sources is drawn."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

# Of a project's sample, one source in this many is a moderate one.
MODERATE_PERIOD = 6


@dataclass(frozen=True)
class Project:
    """A Debian source package. Its sources are given as globs; the heaviest match none."""

    name: str
    # Its part of the sample, in percent.
    share: int
    cmake_options: Sequence[str]
    light: Sequence[str]
    # These two take precedence over `light`.
    moderate: Sequence[str] = ()
    left_out: Sequence[str] = ()
    link_flags: Sequence[str] = ()
    # Whether CMake compiles it as HIP, and not as C++ with a compiler that knows HIP.
    uses_hip_language: bool = False

    def shuffled_sources(self, folder: Path, seed: int) -> list[str]:
        def matching(globs: Sequence[str]) -> set[str]:
            return {str(path.relative_to(folder)) for glob in globs for path in folder.glob(glob)}

        moderate = sorted(matching(self.moderate))
        sources = sorted(matching(self.light) - matching([*self.moderate, *self.left_out]))
        dice = random.Random(f"{seed} {self.name}")
        dice.shuffle(sources)
        dice.shuffle(moderate)
        for number, source in enumerate(moderate, start=1):
            sources.insert(number * MODERATE_PERIOD - 1, source)
        return sources


def each(pattern: str, names: str) -> list[str]:
    return [pattern.format(name) for name in names.split()]


PROJECTS = [
    Project(
        "ggml", share=44, uses_hip_language=True,
        cmake_options=["-DGGML_HIP=ON", "-DGGML_BUILD_TESTS=OFF", "-DGGML_BUILD_EXAMPLES=OFF"],
        light=["src/ggml-cuda/*.cu"],
        moderate=[
            *each("src/ggml-cuda/{}.cu", "binbcast cpy getrows unary"),
            *each("src/ggml-cuda/template-instances/{}.cu", """
                mmf-instance-ncols_[1-4] mmf-instance-ncols_16 fattn-tile-instance-dkq576-dv512
                fattn-mma-f16-instance-ncols1_8-ncols2_1"""),
        ],
        left_out=each("src/ggml-cuda/{}.cu", "mmvf mmvq"),
        # Each object is a part of a library, and calls the other parts.
        link_flags=["-no-pie", "-Wl,--unresolved-symbols=ignore-all"],
    ),
    Project(
        "rocthrust", share=32, cmake_options=["-DBUILD_EXAMPLES=ON"],
        light=["examples/*.cu"],
        moderate=each("examples/{}.cu", """
            histogram lexicographical_sort mode scan_by_key set_operations sort
            sorting_aos_vs_soa"""),
        # CMake does not build these.
        left_out=each("examples/{}.cu", "bucket_sort2d mr_basic weld_vertices"),
    ),
    Project(
        "hipcub", share=9, cmake_options=["-DBUILD_EXAMPLE=ON"], light=["examples/device/*.cpp"],
    ),
    Project(
        "rocprim", share=15, cmake_options=["-DBUILD_TEST=ON", "-DBUILD_EXAMPLE=ON"],
        light=[
            "test/hip/test_*.cpp",
            "test/hipgraph/test_hipgraph_basic.cpp",
            "test/rocprim/internal/test_internal_merge_path.cpp",
            *each("test/rocprim/test_{}.cpp", """
                *_iterator config_dispatch intrinsics_atomic invoke_result no_half_operators
                radix_key_codec temporary_storage_partitioning thread type_traits_interface"""),
        ],
        moderate=each("test/rocprim/test_{}.cpp", """
            intrinsics reverse_iterator thread_algos warp_load warp_store"""),
        link_flags=["-lgtest"],
    ),
]


def draw(folders: Mapping[str, Path], seed: int, count: int) -> dict[str, list[str]]:
    """Up to `count` sources, by project. A greater count only adds to a smaller one's sample."""
    turns = sorted(
        (place / project.share, project.name, source)
        for project in PROJECTS
        for place, source in enumerate(project.shuffled_sources(folders[project.name], seed))
    )
    return {
        project.name: sorted(source for _, name, source in turns[:count] if name == project.name)
        for project in PROJECTS
    }
