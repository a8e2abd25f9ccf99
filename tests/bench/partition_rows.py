"""The rows in which kgen cuts one long compile into partitions."""

import itertools
import re
import struct
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import machine_code
import peers
from bench import Bench, Failure
from build_rows import HIP_SETTINGS, kgen_file
from corpus import heavy
from report import Result
from schedule import Goal, simulated_seconds
from sides import ARCHS, Project, Recipe

SOURCE = "src/products.hip"
SIMULATED_CORES = 16
# s_endpgm, up to gfx10 and after it.
END_OF_PROGRAM = [struct.pack("<I", word) for word in (0xBF810000, 0xBFB00000)]


def kernels_of(code: machine_code.Code) -> dict[str, bytes]:
    """Each kernel's descriptor and instructions, without the padding before the next."""
    entries = sorted(entry for entry, _ in code.kernels.values())
    ends = dict(itertools.pairwise([*entries, len(code.instructions)]))
    kernels = {}
    for name, (entry, descriptor) in code.kernels.items():
        padded = code.instructions[entry : ends[entry]]
        kernels[name] = descriptor + padded[: max(map(padded.rfind, END_OF_PROGRAM))]
    return kernels


class PartitionedProject(Project):
    def verify(self) -> None:
        """A few kernels may differ, and `equal_code` counts those that do not."""

    def equal_code(self) -> list[machine_code.Code]:
        """Both sides must have the same kernels. Returns those that have the same code too."""
        ours, theirs = (machine_code.read(side.folder / side.outputs[0]) for side in self.sides)
        equal = []
        for one, other in zip(ours, theirs, strict=True):
            left, right = kernels_of(one), kernels_of(other)
            if one.target != other.target or not left or left.keys() != right.keys():
                raise Failure(f"the sides have other kernels for ELF flags {one.target:#x}")
            same = {name: one.kernels[name] for name in left if left[name] == right[name]}
            equal.append(machine_code.Code(one.target, one.instructions, same))
        return equal


def raise_constant(path: Path, name: str) -> None:
    text, count = re.subn(rf"(?<={name} = )\d+", lambda old: str(int(old[0]) + 2), path.read_text())
    if count == 0:
        raise Failure(f"{path} has no {name} to edit")
    path.write_text(text)


def race_on_many_cores(
    bench: Bench, work: str, edit: Callable[[], None], kgen: Goal, peer: Goal
) -> Result:
    """Rebuilds both goals, which are up to date, after each `edit`, which changes every kernel."""
    seconds: tuple[list[float], list[float]] = ([], [])
    for due in bench.rounds(*seconds):
        edit()
        for side in due:
            seconds[side].append(simulated_seconds(bench, (kgen, peer)[side], SIMULATED_CORES))
    note = f"{SIMULATED_CORES} cores are simulated from the logs of builds with one job."
    return Result(f"{work}, on {SIMULATED_CORES} cores", seconds[0], seconds[1], 3, note=note)


class PartitionRows:
    # Each is a method.
    NAMES = ("partition_edit", "partition_cores")

    def __init__(self, bench: Bench, hip_peer: peers.HipCommands) -> None:
        self.bench = bench
        self.hip_peer = hip_peer
        self.count = max(2, bench.scaled(32))

    @cached_property
    def project(self) -> Project:
        files = heavy.files(self.bench.dice("partitions"), self.count)
        target = f"  products: {{kind: host_object, sources: [{SOURCE}], partitions: 32}}\n"
        kgen = Recipe(kgen_file(HIP_SETTINGS, target), ["products.o"])
        cmake = self.hip_peer.recipe([peers.HostObject("products", SOURCE)])
        return PartitionedProject(self.bench, "partitions", files, kgen, cmake)

    def partition_edit(self) -> list[Result]:
        project = self.project
        project.build()
        before = project.equal_code()
        turns = itertools.cycle(self.bench.dice("edited").sample(range(self.count), self.count))
        race = project.race_edits(
            lambda: raise_constant(project.source / SOURCE, f"bias_{next(turns)}")
        )
        if race.code == before:
            raise Failure("the edits left the kernels as they were")
        return [race.result(f"Edit one of {self.count} heavy kernels, with `partitions`", 6)]

    def partition_cores(self) -> list[Result]:
        project = self.project
        project.build(ARCHS[:1])
        kgen, peer = (Goal(side.folder, side.outputs[0]) for side in project.sides)
        work = f"Rebuild {self.count} heavy kernels for one architecture, with `partitions`"
        return [race_on_many_cores(
            self.bench, work, lambda: raise_constant(project.source / SOURCE, "padding"), kgen, peer
        )]
