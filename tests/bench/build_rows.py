"""The rows that time real compiles: clean builds, edits and a new architecture."""

import itertools
import re
import shutil
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import PurePath

import peers
from bench import Bench, Failure, Files
from corpus import device, programs, templates
from report import Result
from sides import ARCHS, Project, Race, Recipe, Side

HIP_SETTINGS = "defaults: {std: c++17, include_dirs: [include]}\n"


def sources_in(files: Files, folder: str) -> list[str]:
    return sorted(name for name in files if name.startswith(f"{folder}/"))


def kgen_file(settings: str, targets: str) -> str:
    return f"archs: [{', '.join(ARCHS)}]\n{settings}targets:\n{targets}"


def constant_raiser(project: Project, constant: str) -> Callable[[], None]:
    """Each call raises a constant in the next source, as a user would between builds."""
    sources = sorted(project.source.glob("src/*"))
    project.bench.dice(constant).shuffle(sources)
    turns = itertools.cycle(sources)

    def edit() -> None:
        path = next(turns)
        text, count = re.subn(
            rf"(?<={constant} = )\d+", lambda old: str(int(old[0]) + 2), path.read_text(), 1
        )
        if count == 0:
            raise Failure(f"{path} has no {constant} to edit")
        path.write_text(text)

    return edit


class BuildRows:
    # Each is a method. The rows that reuse a folder follow the row that builds it.
    NAMES = (
        "kernels", "ordinary", "edit", "arch", "rocprim", "host_edit", "instances", "merged", "lto",
        "opencl", "single", "debug",
    )

    def __init__(self, bench: Bench, hip_peer: peers.HipCommands) -> None:
        self.bench = bench
        self.hip_peer = hip_peer

    def host_objects(self, name: str, files: Files, debug: bool = False) -> Project:
        sources = sources_in(files, "src")
        objects = [peers.HostObject(PurePath(source).stem, source) for source in sources]
        listed = ", ".join(sources)
        settings = f"per_source: true, debug: {str(debug).lower()}"
        target = f"  objects: {{kind: host_object, {settings}, sources: [{listed}]}}\n"
        kgen = Recipe(kgen_file(HIP_SETTINGS, target), [f"{item.name}.o" for item in objects])
        cmake = self.hip_peer.recipe(objects, ["-g"] if debug else [])
        return Project(self.bench, name, files, kgen, cmake)

    def code_objects(self, name: str, files: Files, text: str, cmake: Recipe) -> Race:
        return Project(self.bench, name, files, Recipe(text, cmake.outputs), cmake).race_builds()

    @cached_property
    def program_files(self) -> Files:
        return programs.files(self.bench.dice("ordinary"), self.bench.scaled(24))

    @cached_property
    def programs(self) -> Project:
        return self.host_objects("ordinary", self.program_files)

    @cached_property
    def algorithm_files(self) -> Files:
        return templates.rocprim_files(self.bench.dice("rocprim"), self.bench.scaled(4))

    @cached_property
    def algorithms(self) -> Project:
        return self.host_objects("rocprim", self.algorithm_files)

    def race_edits(self, project: Project, constant: str, changes_code: bool) -> Race:
        project.build()
        before = project.equal_code()
        race = project.race_edits(constant_raiser(project, constant))
        if (race.code != before) != changes_code:
            raise Failure(f"editing {constant} {'left' if changes_code else 'changed'} the kernels")
        return race

    def kernels(self) -> list[Result]:
        files = programs.kernel_files(self.bench.dice("kernels"), self.bench.scaled(24))
        project = self.host_objects("kernels", files)
        return [
            project.race_builds().result(f"Clean build, {len(files)} kernel files", 3),
            self.race_edits(project, "bias", True).result("Edit one kernel file", 5),
        ]

    def ordinary(self) -> list[Result]:
        work = f"Clean build, {len(self.programs.sides[0].outputs)} ordinary HIP files"
        return [self.programs.race_builds().result(work, 2.7)]

    def edit(self) -> list[Result]:
        race = self.race_edits(self.programs, "bias", True)
        return [race.result("Edit a kernel in an ordinary file", 5)]

    def arch(self) -> list[Result]:
        project = self.programs
        project.build()
        for side in project.sides:
            shutil.copytree(side.folder, side.folder.with_suffix(".four"), symlinks=True)

        def restore(side: Side) -> None:
            side.remove()
            shutil.copytree(side.folder.with_suffix(".four"), side.folder, symlinks=True)

        race = project.race_builds(restore, [*ARCHS, "gfx908"])
        return [race.result("Add a fifth architecture", 5)]

    def rocprim(self) -> list[Result]:
        work = f"Clean build, {len(self.algorithms.sides[0].outputs)} rocPRIM files"
        return [self.algorithms.race_builds().result(work, 1.5)]

    def host_edit(self) -> list[Result]:
        race = self.race_edits(self.algorithms, "attempts", False)
        return [race.result("Edit host code in a rocPRIM file", 8)]

    def instances(self) -> list[Result]:
        dice = self.bench.dice("instances")
        axes: dict[str, Sequence[str]] = {
            "ELEMENT": ["float", "double", "int", "short"],
            "TILE": ["8", "16"],
            "DEPTH": [str(depth + 1) for depth in range(self.bench.scaled(8))],
        }
        objects = [
            peers.HostObject(
                "_".join(["product", *values]), "product.hip",
                [f"{axis}={value}" for axis, value in zip(axes, values)],
            )
            for values in itertools.product(*axes.values())
        ]
        target = (
            f"  product_{'_'.join(f'$({axis})' for axis in axes)}:\n"
            "    kind: host_object\n    sources: [product.hip]\n"
            f"    defines: [{', '.join(f'{axis}=$({axis})' for axis in axes)}]\n    matrix:\n"
        ) + "".join(f"      {axis}: [{', '.join(values)}]\n" for axis, values in axes.items())
        kgen = Recipe(kgen_file(HIP_SETTINGS, target), [f"{item.name}.o" for item in objects])
        files = templates.instance_files(dice)
        project = Project(self.bench, "instances", files, kgen, self.hip_peer.recipe(objects))
        return [project.race_builds().result(f"Clean build, {len(objects)} instances", 3)]

    def merged(self) -> list[Result]:
        files = device.merged_files(self.bench.dice("merged"), self.bench.scaled(8))
        kernels, library = sources_in(files, "src"), sources_in(files, "library")
        text = kgen_file(HIP_SETTINGS, (
            f"  library: {{kind: bitcode, sources: [{', '.join(library)}]}}\n"
            "  merged: {kind: code_object, pipeline: merged, deps: [library], "
            f"sources: [{', '.join(kernels)}]}}\n"
        ))
        race = self.code_objects("merged", files, text, peers.merged(self.bench, kernels + library))
        return [race.result(f"Clean build, `merged`, {len(kernels + library)} HIP files", 2)]

    def lto(self) -> list[Result]:
        files = device.c_files(self.bench.dice("lto"), self.bench.scaled(8))
        sources = sources_in(files, "src")
        text = kgen_file("defaults: {std: c23, include_dirs: [include]}\n", (
            "  lto: {kind: code_object, pipeline: lto, minimize: true, "
            f"sources: [{', '.join(sources)}]}}\n"
        ))
        race = self.code_objects("lto", files, text, peers.lto(self.bench, sources))
        return [race.result(f"Clean build, `lto`, {len(sources)} C files", 1)]

    def opencl(self) -> list[Result]:
        files = device.opencl_files(self.bench.dice("opencl"), self.bench.scaled(8))
        sources = sources_in(files, "src")
        text = kgen_file("defaults: {std: CL2.0, code_object_version: 4}\n", (
            f"  filters: {{kind: code_object, per_source: true, sources: [{', '.join(sources)}]}}\n"
        ))
        race = self.code_objects("opencl", files, text, peers.opencl(self.bench, sources))
        return [race.result(f"Clean build, {len(sources)} OpenCL files", 1.5)]

    def single(self) -> list[Result]:
        project = self.host_objects("single", programs.files(self.bench.dice("single"), 1))
        race = project.race_builds(archs=ARCHS[:1])
        return [race.result("Clean build, one HIP file for one architecture", 1)]

    def debug(self) -> list[Result]:
        project = self.host_objects("debug", self.program_files, debug=True)
        work = f"Clean build, {len(project.sides[0].outputs)} ordinary HIP files with -g"
        return [
            project.race_builds().result(work, 2.3),
            self.race_edits(project, "bias", True).result("Edit a kernel in one of them", 4),
        ]
