"""The CMake side of each build row: what a project without kgen would write."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

from bench import Bench, Failure, write_files
from sides import ARCHS, CMake, Recipe

HEAD = "cmake_minimum_required(VERSION 3.25)\n"
SOURCE = "${CMAKE_SOURCE_DIR}"
INCLUDE = f"-I{SOURCE}/include"
DEVICE = ["-target", "amdgcn-amd-amdhsa", "-mcpu=${arch}"]
LINK = ["-shared", "--no-undefined"]


@dataclass(frozen=True)
class HostObject:
    name: str
    source: str
    defines: Sequence[str] = ()


def hip_flags(bench: Bench) -> list[str]:
    return [f"--rocm-path={bench.sdk}", "-isystem", f"{bench.sdk}/include", "-std=c++17", "-O3"]


def quoted(words: Sequence[str]) -> str:
    return " ".join(f'"{word}"' for word in words)


def step(output: str, inputs: Sequence[str], command: Sequence[str], extra: str = "") -> str:
    return (
        f'add_custom_command(OUTPUT "{output}" DEPENDS {quoted(inputs)} {extra}\n'
        f"  COMMAND {quoted(command)} VERBATIM COMMAND_EXPAND_LISTS)\n"
    )


def tool_step(output: str, inputs: Sequence[str], command: Sequence[str]) -> str:
    return step(output, inputs, [*command, *inputs, "-o", output])


def compile_step(output: str, source: str, command: Sequence[str], depfile: bool = False) -> str:
    path = f"{SOURCE}/{source}"
    if not depfile:
        return tool_step(output, [path], command)
    words = [*command, "-MD", "-MF", f"{output}.d", path, "-o", output]
    return step(output, [path], words, f'DEPFILE "{output}.d"')


def for_each_arch(steps: str, names: Sequence[str], archs: Sequence[str] = ARCHS) -> Recipe:
    """Repeats steps that make ${arch}/NAME.hsaco. One target holds them all: the leanest graph."""
    made = quoted([f"${{arch}}/{name}.hsaco" for name in names])
    text = (
        f"{HEAD}project(peer NONE)\nforeach(arch IN LISTS ARCHS)\n{steps}"
        f"list(APPEND outputs {made})\nendforeach()\n"
        "add_custom_target(kernels ALL DEPENDS ${outputs})\n"
    )
    return Recipe(text, [f"{arch}/{name}.hsaco" for arch in archs for name in names])


class HipCommands:
    description = "one custom command for each source"

    def __init__(self, bench: Bench) -> None:
        self.bench = bench

    def recipe(self, objects: Sequence[HostObject], flags: Sequence[str] = ()) -> Recipe:
        text = f"{HEAD}project(peer NONE)\nlist(TRANSFORM ARCHS PREPEND --offload-arch=)\n"
        clang = ["${LAUNCHER}", self.bench.tool("clang++"), *hip_flags(self.bench), INCLUDE]
        outputs = [f"{item.name}.o" for item in objects]
        for item, output in zip(objects, outputs):
            defines = [f"-D{define}" for define in item.defines]
            command = [*clang, *flags, *defines, "${ARCHS}", "-x", "hip", "-c"]
            text += compile_step(output, item.source, command, depfile=True)
        return Recipe(f"{text}add_custom_target(objects ALL DEPENDS {quoted(outputs)})\n", outputs)


class HipLanguage(HipCommands):
    description = "its HIP language"

    def recipe(self, objects: Sequence[HostObject], flags: Sequence[str] = ()) -> Recipe:
        # CMake insists on the package that names the HIP runtime, which an SDK may lack. Nothing is
        # linked here, so an empty one serves.
        root = self.bench.folder / "hip-lang"
        write_files(root, {"lib/cmake/hip-lang/hip-lang-config.cmake": ""})
        text = (
            f'{HEAD}set(CMAKE_HIP_COMPILER "{self.bench.tool("clang++")}")\n'
            f'set(CMAKE_HIP_COMPILER_ROCM_ROOT "{root}")\n'
            f'set(CMAKE_HIP_FLAGS "{" ".join([*hip_flags(self.bench), *flags])}")\n'
            "set(CMAKE_HIP_ARCHITECTURES ${ARCHS})\n"
            "set(CMAKE_HIP_COMPILER_LAUNCHER ${LAUNCHER})\n"
            "set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)\n"
            "project(peer HIP)\ninclude_directories(include)\n"
        )
        for item in objects:
            text += f"add_library({item.name} OBJECT {item.source})\n"
            text += f"target_compile_definitions({item.name} PRIVATE {' '.join(item.defines)})\n"
        return Recipe(text, [f"CMakeFiles/{item.name}.dir/{item.source}.o" for item in objects])


def choose_hip_peer(bench: Bench) -> HipCommands:
    """CMake's HIP language if it configures with this SDK, or else custom commands."""
    language = HipLanguage(bench)
    folder = bench.folder / "hip-lang"
    write_files(folder, {"CMakeLists.txt": language.recipe([]).text})
    try:
        CMake(bench, folder, folder / "build", []).generate(ARCHS[:1])
    except Failure:
        return HipCommands(bench)
    return language


def to_bitcode(sources: Sequence[str], command: Sequence[str]) -> tuple[str, list[str]]:
    outputs = [f"${{arch}}/{PurePath(source).stem}.bc" for source in sources]
    flags = [*command, INCLUDE, "-emit-llvm", "-c"]
    return "".join(compile_step(*pair, flags) for pair in zip(outputs, sources)), outputs


def merged(bench: Bench, sources: Sequence[str]) -> Recipe:
    """rocSHMEM's recipe, with optimised code generation and no undefined or unused symbols."""
    steps, parts = to_bitcode(sources, [
        bench.tool("clang++"), "-x", "hip", "--cuda-device-only", "--offload-arch=${arch}",
        *hip_flags(bench), "-Xclang", "-disable-llvm-passes",
    ])
    linked, optimised, code = "${arch}/linked.bc", "${arch}/optimised.bc", "${arch}/merged.o"
    generate = [bench.tool("clang"), *DEVICE, "-x", "ir", "-O3", "-fPIC", "-nogpulib", "-c"]
    generate.append("-ffunction-sections")
    steps += tool_step(linked, parts, [bench.tool("llvm-link")])
    steps += tool_step(optimised, [linked], [bench.tool("opt"), "-O3", "-mcpu=${arch}"])
    steps += tool_step(code, [optimised], generate)
    link = [bench.tool("ld.lld"), *LINK, "--gc-sections"]
    steps += tool_step("${arch}/merged.hsaco", [code], link)
    return for_each_arch(steps, ["merged"])


def lto(bench: Bench, sources: Sequence[str]) -> Recipe:
    """IREE's minimising recipe, with freestanding headers and no kernel lost."""
    steps, parts = to_bitcode(sources, [
        bench.tool("clang"), *DEVICE, "-x", "c", "-std=c23", "-O3", "-ffreestanding",
        "-fvisibility=protected", "-nogpulib",
    ])
    archive, linked, full = "${arch}/archive.bc", "${arch}/linked.bc", "${arch}/full.so"
    steps += 'file(WRITE "${CMAKE_BINARY_DIR}/exports" "{ global: *.kd; local: *; };")\n'
    steps += tool_step(archive, parts, [bench.tool("llvm-link")])
    steps += tool_step(linked, [archive], [bench.tool("llvm-link"), "-internalize", "-only-needed"])
    steps += tool_step(full, [linked], [
        bench.tool("ld.lld"), *LINK, "-plugin-opt=mcpu=${arch}", "-plugin-opt=O3", "--lto-CGO3",
        "--undefined-glob=*", "--gc-sections", "--version-script=exports",
    ])
    output = "${arch}/lto.hsaco"
    strip = [bench.tool("llvm-objcopy"), "-R", ".comment", "--discard-all", full, output]
    return for_each_arch(steps + step(output, [full], strip), ["lto"])


def opencl(bench: Bench, sources: Sequence[str]) -> Recipe:
    """rocprofiler's recipe: one clang call that includes opencl-c.h, compiles and links."""
    command = [
        bench.tool("clang"), *DEVICE, "-cl-std=CL2.0", "-O3", "-include", "opencl-c.h",
        f"--rocm-path={bench.sdk}", "-mcode-object-version=4",
    ]
    names = [PurePath(source).stem for source in sources]
    steps = "".join(
        compile_step(f"${{arch}}/{name}.hsaco", source, command)
        for name, source in zip(names, sources)
    )
    return for_each_arch(steps, names)
