"""One source folder with two build folders, kgen's and CMake's, and the race between them."""

import shutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import machine_code
from bench import Bench, Command, Files, Run, write_files
from report import Result

ARCHS = ("gfx90a", "gfx942", "gfx1030", "gfx1100")


@dataclass(frozen=True)
class Recipe:
    """A description of the build for one generator, and the files to compare, in a shared order."""

    text: str
    outputs: Sequence[str]


@dataclass
class Side(ABC):
    bench: Bench
    source: Path
    folder: Path
    outputs: Sequence[str]
    options: list[str] = field(default_factory=list)

    @abstractmethod
    def generate(self, archs: Sequence[str], launcher: str | None = None) -> Run:
        """Writes or updates the folder's build.ninja."""

    def build(self) -> Run:
        return self.bench.run(["ninja", "-C", self.folder, f"-j{self.bench.jobs}"])

    def remove(self) -> None:
        if self.folder.exists():
            shutil.rmtree(self.folder)


def kgen_command(bench: Bench, source: Path, folder: Path, archs: Sequence[str]) -> Command:
    return [bench.kgen, source, "-B", folder, "--rocm-path", bench.sdk, "--arch", ",".join(archs)]


class Kgen(Side):
    def generate(self, archs: Sequence[str], launcher: str | None = None) -> Run:
        command = kgen_command(self.bench, self.source, self.folder, archs)
        launch = ["--launcher", launcher] if launcher else []
        return self.bench.run([*command, *self.options, *launch])


class CMake(Side):
    def generate(self, archs: Sequence[str], launcher: str | None = None) -> Run:
        return self.bench.run([
            self.bench.cmake, "-GNinja", "-S", self.source, "-B", self.folder, *self.options,
            f"-DARCHS={';'.join(archs)}", *([f"-DLAUNCHER={launcher}"] if launcher else []),
        ])


class Race:
    """Seconds for kgen and for CMake, and the machine code on which they last agreed."""

    def __init__(self) -> None:
        self.building: tuple[list[float], list[float]] = ([], [])
        self.generating: tuple[list[float], list[float]] = ([], [])
        self.code: list[machine_code.Code] = []

    def result(self, work: str, goal: float, note: str = "") -> Result:
        return Result(
            work, self.building[0], self.building[1], goal, generation=self.generating,
            compared=sum(len(code.kernels) for code in self.code), note=note,
        )


class Project:
    def __init__(self, bench: Bench, name: str, files: Files, kgen: Recipe, cmake: Recipe) -> None:
        self.bench = bench
        folder = bench.folder / name
        self.source = folder / "source"
        write_files(self.source, {**files, "kgen.yaml": kgen.text, "CMakeLists.txt": cmake.text})
        self.sides = (
            Kgen(bench, self.source, folder / "kgen", kgen.outputs),
            CMake(bench, self.source, folder / "cmake", cmake.outputs),
        )

    def equal_code(self) -> list[machine_code.Code]:
        ours, theirs = ([side.folder / name for name in side.outputs] for side in self.sides)
        return machine_code.require_equal(list(zip(ours, theirs, strict=True)))

    def verify(self) -> None:
        if self.bench.verifies:
            self.bench.run([self.bench.kgen, "verify", "-B", self.sides[0].folder])

    def build(self, archs: Sequence[str] = ARCHS, launcher: str | None = None) -> None:
        """Brings both sides up to date, untimed; cheap after a row that has built them."""
        for side in self.sides:
            side.generate(archs, launcher)
            side.build()

    def race_builds(
        self, reset: Callable[[Side], None] = Side.remove, archs: Sequence[str] = ARCHS,
        launcher: str | None = None, rounds: int | None = None,
    ) -> Race:
        """Times generating and building from the state that `reset` leaves: by default, nothing."""
        race = Race()
        for due in self.bench.rounds(*race.building, count=rounds):
            for index in due:
                side = self.sides[index]
                reset(side)
                race.generating[index].append(side.generate(archs, launcher).seconds)
                race.building[index].append(side.build().seconds)
            race.code = self.equal_code()
        self.verify()
        return race

    def race_edits(self, edit: Callable[[], None]) -> Race:
        """Times Ninja after each call of `edit`, in folders that are up to date."""
        race = Race()
        for due in self.bench.rounds(*race.building):
            edit()
            for index in due:
                race.building[index].append(self.sides[index].build().seconds)
            # A side that is out of budget has not seen this edit.
            if len(due) == len(self.sides):
                race.code = self.equal_code()
        self.verify()
        return race
