"""The rows in which both sides build through the same compiler cache."""

import re

from bench import Failure, Files
from build_rows import BuildRows, constant_raiser
from report import Result
from sides import ARCHS, Project, Race


class CacheRows:
    # Each is a method.
    NAMES = ("cache", "cache_rocprim", "sccache")

    def __init__(self, builds: BuildRows) -> None:
        self.builds = builds
        self.bench = builds.bench

    def race_warm(self, name: str, files: Files, launcher: str) -> tuple[Project, Race, Race]:
        """Times the build that fills the cache, then builds in other folders."""
        project = self.builds.host_objects(name, files)
        cold = project.race_builds(launcher=launcher, rounds=1)
        for side in project.sides:
            side.folder = side.folder.with_suffix(".fresh")
        self.bench.run([launcher, "--zero-stats"])
        warm = project.race_builds(launcher=launcher, rounds=5 * self.bench.repeat)
        statistics = self.bench.run([launcher, "--show-stats"]).output
        if not re.search(r"^ *(Cache misses|Misses:) +0\b", statistics, re.MULTILINE):
            raise Failure(f"the cache was not warm:\n{statistics}")
        return project, cold, warm

    def cache(self) -> list[Result]:
        project, cold, warm = self.race_warm("cache", self.builds.program_files, "ccache")
        raise_constant = constant_raiser(project, "bias")

        def check_out_an_edit() -> None:
            raise_constant()
            for side in project.sides:
                side.remove()
                side.generate(ARCHS, "ccache")

        edited = project.race_edits(check_out_an_edit)
        for side in project.sides:
            side.folder = side.folder.with_suffix("")
        project.build(launcher="ccache")
        return [
            cold.result("Clean build, cold ccache", 3),
            warm.result("Clean build, warm ccache", 1),
            edited.result("Clean build, warm ccache, one source edited", 1),
            project.race_edits(raise_constant).result("Edit a kernel under ccache", 5),
        ]

    def cache_rocprim(self) -> list[Result]:
        _, _, warm = self.race_warm("cache_rocprim", self.builds.algorithm_files, "ccache")
        return [warm.result("Clean build of rocPRIM files, warm ccache", 1)]

    def sccache(self) -> list[Result]:
        with self.bench.sccache_server():
            _, cold, warm = self.race_warm("sccache", self.builds.program_files, self.bench.sccache)
        return [
            cold.result("Clean build, cold sccache", 3),
            warm.result("Clean build, warm sccache", 1),
        ]
