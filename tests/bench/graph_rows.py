"""The rows that time a large graph: Ninja with nothing to do, kgen's check, and generation."""

import resource
import shlex
import shutil
import time
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import peers
from bench import Bench, Command, Failure, Files, write_files
from corpus import device
from report import Result
from sides import ARCHS, Project, Race, Recipe, kgen_command

EIGHT_ARCHS = (*ARCHS, "gfx900", "gfx906", "gfx908", "gfx1101")
C_FLAGS = ["-O3", "-ffreestanding", "-fvisibility=protected", "-nogpulib"]
# These runs are short, so they are noisy and can afford more repeats.
REPEATS = 5

# Seconds and peak megabytes, one of each for a run.
Costs = tuple[list[float], list[float]]


def kernel_names(count: int) -> list[str]:
    return [f"kernel_{number:05}" for number in range(count)]


def kgen_file(names: Sequence[str]) -> str:
    """A target for each kernel, written out as in the GN file, though `per_source` is shorter."""
    return (
        f"archs: [{', '.join(EIGHT_ARCHS)}]\ndefaults: {{include_dirs: [include]}}\ntargets:\n"
    ) + "".join(f"  {name}: {{kind: code_object, sources: [src/{name}.c]}}\n" for name in names)


def gn_files(bench: Bench, names: Sequence[str]) -> Files:
    compile_command = (
        f"{bench.tool('clang')} -target amdgcn-amd-amdhsa -mcpu=$arch {' '.join(C_FLAGS)} "
        "{{include_dirs}} -MD -MF {{output}}.d -c {{source}} -o {{output}}"
    )
    link_command = f"{bench.tool('ld.lld')} {' '.join(peers.LINK)} " + "{{inputs}} -o {{output}}"
    archs = "[" + ", ".join(f'"{arch}"' for arch in EIGHT_ARCHS) + "]"
    targets = "".join(
        f'loadable_module("{name}") {{ sources = ["src/{name}.c"] }}\n' for name in names
    )
    labels = ", ".join(f'":{name}"' for name in names)
    return {
        ".gn": 'buildconfig = "//config.gn"\n',
        "config.gn": (
            f'set_default_toolchain("//toolchains:{EIGHT_ARCHS[0]}")\n'
            'set_defaults("loadable_module") { include_dirs = ["//include"] }\n'
        ),
        "toolchains/BUILD.gn": """foreach(arch, %s) {
  toolchain(arch) {
    tool("cc") {
      command = "%s"
      depfile = "{{output}}.d"
      depsformat = "gcc"
      outputs = ["{{source_out_dir}}/{{source_name_part}}.o"]
    }
    tool("solink_module") {
      command = "%s"
      outputs = ["{{root_out_dir}}/{{target_output_name}}.hsaco"]
    }
    tool("stamp") { command = "touch {{output}}" }
  }
}
""" % (archs, compile_command, link_command),
        "BUILD.gn": targets + """group("kernels") { deps = [%s] }
if (current_toolchain == default_toolchain) {
  group("everything") {
    deps = []
    foreach(arch, %s) { deps += [":kernels(//toolchains:$arch)"] }
  }
}
""" % (labels, archs),
    }


def memoised(bench: Bench, side: str, tool: str) -> str:
    """A stand-in for a tool that runs it once for each architecture; see memoise.sh."""
    folder = bench.folder / "noop/tools" / side
    settings = f"tool={shlex.quote(bench.tool(tool))}\nmemo={shlex.quote(str(folder / tool))}\n"
    script = Path(__file__).with_name("memoise.sh").read_text()
    write_files(folder, {tool: f"#!/bin/sh\n{settings}{script}"})
    (folder / tool).chmod(0o755)
    return str(folder / tool)


def wide_project(count: int) -> Files:
    """HIP sources, ten to a library, that take six headers each from 200 include folders."""
    folders = [f"include/part_{number}" for number in range(200)]
    files = {f"{folder}/header_{number}.h": '#pragma once\n#include "common.h"\n'
             for number, folder in enumerate(folders)}
    files[f"{folders[-1]}/common.h"] = "#pragma once\n#include <hip/hip_runtime.h>\n"
    for index, name in enumerate(kernel_names(count)):
        numbers = [(index + 7 * step) % len(folders) for step in range(5)]
        read = [f"{folders[number]}/header_{number}.h" for number in numbers]
        files[f"src/lib_{index // 10}/{name}.hip"] = (
            "#include <hip/hip_runtime.h>\n"
            + "".join(f'#include "header_{number}.h"\n' for number in numbers)
            + f"// {' '.join(f'../source/{path}' for path in [*read, f'{folders[-1]}/common.h'])}\n"
        )
    defaults = f"defaults: {{include_dirs: [{', '.join(folders)}]}}\n"
    files["kgen.yaml"] = defaults + "targets:\n" + "".join(
        f"  lib_{number}: {{kind: static_library, sources: ['src/lib_{number}/*.hip']}}\n"
        for number in range((count + 9) // 10)
    )
    return files


def header_lister(bench: Bench, folder: Path) -> Path:
    """A stand-in for clang that compiles nothing; see list-headers.sh."""
    write_files(folder, {"empty.hip": "#include <hip/hip_runtime.h>\n"})
    rule = bench.run([
        bench.tool("clang"), "-M", "-w", "--cuda-host-only", "-nogpulib",
        f"--rocm-path={bench.sdk}",
        "-isystem", bench.sdk / "include", folder / "empty.hip",
    ]).output
    headers = [word for word in rule.split()[1:] if word != "\\" and "empty.hip" not in word]
    settings = (f"tool={shlex.quote(bench.tool('clang'))}\n"
                f"toolchain_headers={shlex.quote(' '.join(headers))}\n")
    script = Path(__file__).with_name("list-headers.sh").read_text()
    write_files(folder, {"clang": f"#!/bin/sh\n{settings}{script}"})
    (folder / "clang").chmod(0o755)
    return folder / "clang"


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class GraphRows:
    NAMES = ("noop", "check", "generate", "growth")

    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.names = kernel_names(bench.scaled(1000))

    def noop(self) -> list[Result]:
        bench = self.bench
        clang, lld = (memoised(bench, "cmake", tool) for tool in ("clang", "ld.lld"))
        command = [clang, *peers.DEVICE, *C_FLAGS, peers.INCLUDE, "-c"]
        steps = ""
        for name in self.names:
            stem = f"${{arch}}/{name}"
            steps += peers.compile_step(f"{stem}.o", f"src/{name}.c", command, depfile=True)
            steps += peers.tool_step(f"{stem}.hsaco", [f"{stem}.o"], [lld, *peers.LINK])
        cmake = peers.for_each_arch(steps, self.names, EIGHT_ARCHS)
        kgen = Recipe(kgen_file(self.names), cmake.outputs)
        project = Project(bench, "noop", device.tiny_files(self.names), kgen, cmake)
        for tool in ("clang", "ld.lld"):
            project.sides[0].options += ["--tool", f"{tool}={memoised(bench, 'kgen', tool)}"]

        race = Race()
        edges = []
        for side, generating in zip(project.sides, race.generating):
            generating.append(side.generate(EIGHT_ARCHS).seconds)
            edges.append(sum(line.startswith("[") for line in side.build().output.splitlines()))
        race.code = project.equal_code()
        for due in bench.rounds(*race.building, count=REPEATS * bench.repeat):
            for index in due:
                run = project.sides[index].build()
                if "no work to do" not in run.output:
                    raise Failure(f"a finished build had work to do:\n{run.output[:2000]}")
                race.building[index].append(run.seconds)
        note = (
            f"No-op: Ninja first ran every edge ({edges[0]:,} for kgen, {edges[1]:,} for CMake). "
            "The kernels have one text, so on both sides a wrapper ran clang and lld once for "
            "each architecture and copied the outputs and depfiles for the rest."
        )
        return [race.result(f"No-op `ninja`, {2 * len(cmake.outputs):,} edges", 1, note)]

    def check(self) -> list[Result]:
        bench = self.bench
        count = 5 * len(self.names)
        source, build = (bench.folder / "check" / name for name in ("source", "build"))
        write_files(source, wide_project(count))
        clang = header_lister(bench, bench.folder / "check/tools")
        generate = kgen_command(bench, source, build, EIGHT_ARCHS)
        bench.run([*generate, "--plain", f"--tool=clang={clang}"])
        listing = bench.run(["ninja", "-C", build, "-t", "targets", "all"]).output
        goals = sorted(line.partition(": ")[0] for line in listing.splitlines()
                       if "/gfx90a/" in line and ": compile" in line)
        if len(goals) != count:
            raise Failure(f"{build} has {len(goals)} compiles for {count} sources")
        # Ninja checks only the manifest that it is given.
        shutil.copy(build / "build.ninja", build / "unchecked.ninja")
        sides = [["ninja", "-C", build, "-f", name, f"-j{bench.jobs}", *goals]
                 for name in ("build.ninja", "unchecked.ninja")]
        bench.run(sides[0])
        first = bench.run(sides[0]).seconds

        wall: list[list[float]] = [[], []]
        cpu: list[list[float]] = [[], []]
        for due in bench.rounds(*wall, count=REPEATS * bench.repeat):
            for index in due:
                before = cpu_of_children()
                run = bench.run(sides[index])
                if "no work to do" not in run.output:
                    raise Failure(f"a finished build had work to do:\n{run.output[:2000]}")
                wall[index].append(run.seconds)
                cpu[index].append(cpu_of_children() - before)

        saves = []
        saved = source / "src/lib_0/kernel_00000.hip"
        for _ in range(REPEATS * bench.repeat):
            saved.with_suffix(".new").write_text("// Saved.\n" + saved.read_text())
            saved.with_suffix(".new").rename(saved)
            start = time.time()
            run = bench.run(["ninja", "-C", build, goals[0]])
            if "kernel_00000.hip" not in run.output:
                raise Failure(f"the saved source was not compiled:\n{run.output[:2000]}")
            saves.append(float((build / "compile-started").read_text()) - start)
        note = (
            "The check: one of the 8 architectures is built, by a stand-in for clang that "
            "lists the "
            "headers. The check has as much to do as with all 8, and Ninja less. The first no-op "
            f"after that build took {first:.2f} s."
        )
        work = f"No-op `ninja`, {count:,} HIP sources and 200 include folders"
        return [
            Result(work, wall[0], wall[1], 1.3, True, "no check", note=note),
            Result("Its CPU time", cpu[0], cpu[1], 1.3, True, "no check"),
            Result("From a save to the start of its compile", saves, [0.5], 1, True,
                   "limit"),
        ]

    def kgen_generation(self, names: Sequence[str]) -> Command:
        folder = self.bench.folder / f"generate-{len(names)}"
        write_files(folder / "source", {**device.tiny_files(names), "kgen.yaml": kgen_file(names)})
        return kgen_command(self.bench, folder / "source", folder / "kgen", EIGHT_ARCHS)

    @cached_property
    def base(self) -> Command:
        return self.kgen_generation(self.names)

    def race(self, *commands: Command) -> list[Costs]:
        """Runs each generator once to make its folder, then measures it there."""
        for command in commands:
            self.bench.run(command)
        costs: list[Costs] = [([], []) for _ in commands]
        # A child of this process would report this process's memory as its own peak.
        peak = self.bench.folder / "peak-kilobytes"
        rounds = REPEATS * self.bench.repeat
        for due in self.bench.rounds(*(seconds for seconds, _ in costs), count=rounds):
            for index in due:
                run = self.bench.run(["time", "-f", "%M", "-o", peak, *commands[index]])
                costs[index][0].append(run.seconds)
                costs[index][1].append(int(peak.read_text()) / 1024)
        return costs

    def require_outputs(self, folder: Path, kernels: int) -> None:
        """Nothing is compiled in these rows, so check at least that the graph is whole."""
        listing = self.bench.run(["ninja", "-C", folder, "-t", "targets", "all"]).output
        targets = (line.rpartition(": ") for line in listing.splitlines())
        count = sum(name.endswith(".hsaco") and rule != "phony" for name, _, rule in targets)
        if count < kernels * len(EIGHT_ARCHS):
            raise Failure(f"{folder} builds only {count} code objects for {kernels} kernels")

    def generate(self) -> list[Result]:
        folder = self.bench.folder / f"generate-{len(self.names)}"
        write_files(folder / "source", gn_files(self.bench, self.names))
        kgen, gn = self.race(self.base, ["gn", "gen", f"--root={folder / 'source'}", folder / "gn"])
        for side in ("kgen", "gn"):
            self.require_outputs(folder / side, len(self.names))
        work = f"Generate {len(self.names):,} kernels for 8 architectures"
        return [
            Result(work, kgen[0], gn[0], 2, peer_name="GN"),
            Result("Its peak memory", kgen[1], gn[1], 1, peer_name="GN", unit="MB"),
        ]

    def growth(self) -> list[Result]:
        count = 10 * len(self.names)
        large, base = self.race(self.kgen_generation(kernel_names(count)), self.base)
        self.require_outputs(self.bench.folder / f"generate-{count}/kgen", count)
        peer = f"kgen, {len(self.names):,}"
        return [
            Result(f"Generate {count:,} kernels", large[0], base[0], 12, True, peer),
            Result("Its peak memory", large[1], base[1], 12, True, peer, "MB"),
        ]
