"""The rows on Debian's projects: each one's own CMake build, against the same build adopted."""

import shutil
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import machine_code
import sample
from bench import Bench, Command, Failure, Run
from field import Field
from partition_rows import race_on_many_cores
from report import Result
from schedule import Goal
from sides import Race

ARCHS = ("gfx90a", "gfx1100")


@dataclass(frozen=True)
class RootBench(Bench):
    """Runs its commands in the Debian root."""

    field: Field

    def run(self, command: Command) -> Run:
        start = time.perf_counter()
        output = self.field.run(command, self.field.folder)
        return Run(time.perf_counter() - start, output)


class AdoptedProject:
    """Two build folders of one project, of which only some sources are built."""

    def __init__(
        self, bench: RootBench, name: str, chosen: int | str, archs: Sequence[str] = ARCHS
    ) -> None:
        """`chosen` is the size of a seeded sample, or the path of one source."""
        self.bench = bench
        field = bench.field
        self.kgen = field.folder / "kgen"
        project = next(project for project in sample.PROJECTS if project.name == name)
        self.source = field.unpack(name)
        self.folders = [self.source / f"bench-{side}-{len(archs)}" for side in ("kgen", "cmake")]
        for folder in self.folders:
            if not (folder / "build.ninja").exists():
                field.configure(project, folder, archs)
        shuffled = project.shuffled_sources(self.source, bench.seed)
        self.sources = [chosen] if isinstance(chosen, str) else shuffled[: bench.scaled(chosen)]
        objects = field.objects_of(self.folders[1], self.sources)
        self.objects = [name for names in objects.values() for name in names]

    def goal(self, side: int) -> Goal:
        return Goal(self.folders[side], self.objects[0], ("kgen.ninja", "build.ninja")[side])

    def build(self, side: int) -> float:
        ninja: Command = ["ninja", "-C", self.folders[side], "-f", self.goal(side).manifest]
        return self.bench.run([*ninja, f"-j{self.bench.jobs}", *self.objects]).seconds

    def adopt(self, options: Sequence[str] = ()) -> float:
        shutil.rmtree(self.folders[0] / "kgen", ignore_errors=True)
        only = [f"--only={source}" for source in self.sources]
        return self.bench.run([self.kgen, "adopt", self.folders[0], *only, *options]).seconds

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
            self.verify()
        finally:
            path.write_text(text)
        race.code = self.equal_code()
        return race

    def verify(self) -> None:
        if self.bench.verifies:
            self.bench.run([self.kgen, "verify", "-B", self.folders[0] / "kgen"])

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
    NAMES = ("ggml", "ggml_header", "ggml_cores", "rocthrust", "hipcub", "rocprim_tests")

    def __init__(self, bench: Bench, field: Field) -> None:
        self.outer, self.field = bench, field

    @cached_property
    def bench(self) -> RootBench:
        field = self.field
        if not (field.root / "usr/bin/hipcc").exists():
            raise Failure(f"{field.root} has no hipcc; make it with tests/field/make-root rocm")
        field.folder.mkdir(parents=True, exist_ok=True)
        field.install(Path(self.outer.kgen))
        return RootBench(**vars(self.outer), field=field)

    @cached_property
    def ggml_build(self) -> tuple[AdoptedProject, list[Result]]:
        project = AdoptedProject(self.bench, "ggml", 18)
        return project, self.clean(project, "of ggml's sources", 1.45)

    def clean(self, project: AdoptedProject, what: str, goal: float) -> list[Result]:
        work = f"Clean build, {len(project.sources)} {what}"
        result = project.race_builds().result(work, goal)
        whole, objects = project.sizes()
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

    def ggml_cores(self) -> list[Result]:
        source = "src/ggml-cuda/template-instances/fattn-tile-instance-dkq128-dv128.cu"
        project = AdoptedProject(self.bench, "ggml", source, ARCHS[:1])
        project.adopt(["--partitions", "32"])

        def remove_results() -> None:
            shutil.rmtree(project.folders[0] / "kgen/.kgen/obj", ignore_errors=True)
            for side in (0, 1):
                project.remove_objects(side)

        work = f"Rebuild ggml's {Path(source).name} for one architecture, with `partitions`"
        goals = (project.goal(0), project.goal(1))
        return [race_on_many_cores(self.bench, work, remove_results, *goals)]

    def rocthrust(self) -> list[Result]:
        project = AdoptedProject(self.bench, "rocthrust", 50)
        return self.clean(project, "of rocThrust's examples", 1.6)

    def hipcub(self) -> list[Result]:
        project = AdoptedProject(self.bench, "hipcub", 9)
        return self.clean(project, "of hipCUB's examples", 1.4)

    def rocprim_tests(self) -> list[Result]:
        project = AdoptedProject(self.bench, "rocprim", 5)
        return self.clean(project, "of rocPRIM's tests", 1)
