"""The rows on Debian's projects: each one's own CMake build, against the same build adopted."""

import json
import shutil
import time
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import machine_code
import sample
from bench import Bench, Failure
from field import Field
from report import Result
from sides import Race

ARCHS = ("gfx90a", "gfx1100")


class AdoptedProject:
    """Two build folders of one project, of which only some sources are built."""

    def __init__(
        self, bench: Bench, field: Field, name: str, count: int, archs: Sequence[str] = ARCHS
    ) -> None:
        self.bench, self.field = bench, field
        project = next(project for project in sample.PROJECTS if project.name == name)
        self.source = field.unpack(name)
        self.folders = [self.source / f"bench-{side}-{len(archs)}" for side in ("kgen", "cmake")]
        for folder in self.folders:
            if not (folder / "build.ninja").exists():
                field.configure(project, folder, archs)
        self.sources = project.shuffled_sources(self.source, bench.seed)[: bench.scaled(count)]
        commands = json.loads(field.run(["ninja", "-t", "compdb"], self.folders[1]))
        self.objects = [
            next(item["output"] for item in commands if item["file"].endswith(f"/{source}"))
            for source in self.sources
        ]

    def timed(self, command: Sequence[str | Path], side: int) -> float:
        start = time.perf_counter()
        self.field.run(command, self.folders[side])
        return time.perf_counter() - start

    def build(self, side: int) -> float:
        manifest = ("kgen.ninja", "build.ninja")[side]
        return self.timed(["ninja", "-f", manifest, f"-j{self.bench.jobs}", *self.objects], side)

    def adopt(self, options: Sequence[str] = ()) -> float:
        shutil.rmtree(self.folders[0] / "kgen", ignore_errors=True)
        only = [f"--only={self.source / source}" for source in self.sources]
        return self.timed([self.field.folder / "kgen", "adopt", ".", *only, *options], 0)

    def remove_objects(self, side: int) -> None:
        for name in self.objects:
            (self.folders[side] / name).unlink(missing_ok=True)

    def equal_code(self) -> list[machine_code.Code]:
        ours, theirs = ([folder / name for name in self.objects] for folder in self.folders)
        pairs = [pair for pair in zip(ours, theirs) if machine_code.has_kernels(pair[1])]
        return machine_code.require_equal(pairs)

    def race_builds(self) -> Race:
        race = Race()
        for due in self.bench.rounds(*race.building):
            for side in due:
                self.remove_objects(side)
                if side == 0:
                    race.generating[0].append(self.adopt())
                race.building[side].append(self.build(side))
        race.code = self.equal_code()
        return race

    def race_edit(self, path: Path, edit: Callable[[str], str]) -> Race:
        """One run, after which the file is as it was."""
        race = Race()
        text = path.read_text()
        try:
            path.write_text(edit(text))
            for side in (0, 1):
                race.building[side].append(self.build(side))
        finally:
            path.write_text(text)
        race.code = self.equal_code()
        return race

    def verify(self) -> None:
        self.timed([self.field.folder / "kgen", "verify", "-B", "kgen", f"-j{self.bench.jobs}"], 0)

    def sizes(self) -> tuple[float, float]:
        """In MB: the build folder without precompiled headers, and the objects alone."""
        folder = self.folders[0]
        objects = sum((folder / name).stat().st_size for name in self.objects)
        state = sum(
            path.stat().st_size for path in (folder / "kgen").rglob("*")
            if path.is_file() and not path.is_symlink() and path.suffix != ".pch"
        )
        return (objects + state) / 1e6, objects / 1e6


class RealRows:
    NAMES = ("ggml", "ggml_header", "rocthrust", "hipcub", "rocprim_tests")

    def __init__(self, bench: Bench, field: Field, verifies: bool) -> None:
        self.bench, self.unready_field, self.verifies = bench, field, verifies

    @cached_property
    def field(self) -> Field:
        field = self.unready_field
        if not (field.root / "usr/bin/hipcc").exists():
            raise Failure(f"{field.root} has no hipcc; make it with tests/field/make-root rocm")
        field.folder.mkdir(parents=True, exist_ok=True)
        field.install(Path(self.bench.kgen))
        return field

    @cached_property
    def ggml_build(self) -> tuple[AdoptedProject, list[Result]]:
        project = AdoptedProject(self.bench, self.field, "ggml", 18)
        return project, self.clean(project, "of ggml's sources", 1.45)

    def clean(self, project: AdoptedProject, what: str, goal: float) -> list[Result]:
        work = f"Clean build, {len(project.sources)} {what}"
        result = project.race_builds().result(work, goal)
        whole, objects = project.sizes()
        if self.verifies:
            project.verify()
        size = Result("Its build folder", [whole], [objects], 3, True, "objects", "MB")
        return [result, size]

    def ggml(self) -> list[Result]:
        return self.ggml_build[1]

    def ggml_header(self) -> list[Result]:
        project = self.ggml_build[0]
        race = project.race_edit(
            project.source / "src/ggml-cuda/common.cuh",
            lambda text: text + "__device__ inline int unused_twice(int x) { return x + x; }\n",
        )
        return [race.result("Add an unused function to ggml's common.cuh", 3.5)]

    def rocthrust(self) -> list[Result]:
        project = AdoptedProject(self.bench, self.field, "rocthrust", 50)
        return self.clean(project, "of rocThrust's examples", 1.6)

    def hipcub(self) -> list[Result]:
        project = AdoptedProject(self.bench, self.field, "hipcub", 9)
        return self.clean(project, "of hipCUB's examples", 1.4)

    def rocprim_tests(self) -> list[Result]:
        project = AdoptedProject(self.bench, self.field, "rocprim", 5)
        return self.clean(project, "of rocPRIM's tests", 1)
