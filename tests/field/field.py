"""The work folder, and the commands that run on it in a Debian root."""

import filecmp
import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from sample import Project

HERE = Path(__file__).resolve().parent
# Makes a tool that reads freed memory write garbage, where it would often be lucky.
PERTURBED_HEAP = ["env", "GLIBC_TUNABLES=glibc.malloc.tcache_count=0", "MALLOC_PERTURB_=165"]

LEAST_ADOPTED_SHARE = 0.99

Command = Sequence[str | Path]


class Failure(Exception):
    """A step that went wrong, with what it printed."""


@dataclass
class Result:
    project: str
    sources: Sequence[str]
    failed: set[str] = field(default_factory=set)
    # Of the whole project.
    adopted: int = 0
    compiles: int = 0
    precompiled: int = 0
    seconds: dict[str, float] = field(default_factory=dict)
    kernels: int = 0
    variables: int = 0

    @contextmanager
    def timing(self, step: str) -> Iterator[None]:
        start = time.perf_counter()
        try:
            yield
        finally:
            self.seconds[step] = time.perf_counter() - start

    @contextmanager
    def blaming(self, *sources: str) -> Iterator[None]:
        """Reports a failure, counts it against these sources, and goes on."""
        try:
            yield
        except Failure as failure:
            self.failed.update(sources)
            print(f"error: {self.project}: {failure}", file=sys.stderr)


@dataclass(frozen=True)
class Field:
    root: Path
    work: Path
    kgen_options: Sequence[str]
    jobs: int
    # A clang++ for all projects, in place of the root's hipcc and the clang that it runs.
    compiler: str | None = None

    @property
    def folder(self) -> Path:
        """This root's own part of the work folder."""
        return self.work / self.root.name

    def run(self, command: Command, folder: Path) -> str:
        line = f"cd {shlex.quote(str(folder))} && {shlex.join(str(word) for word in command)}"
        done = subprocess.run(
            [HERE / "in-root", self.root, line, self.work], text=True, errors="replace",
            check=False, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
        )
        if done.returncode != 0:
            raise Failure(f"{line} exited with {done.returncode}:\n{done.stdout[-4000:].rstrip()}")
        return done.stdout

    def install(self, kgen: Path) -> None:
        """Puts kgen and the compiled stand-in runtime where the root can see them."""
        copy_if_changed(kgen, self.folder / "kgen")
        copy_if_changed(HERE / "stand_in_runtime.cpp", self.folder / "stand_in_runtime.cpp")
        self.run(["g++", "-std=c++20", "-c", "stand_in_runtime.cpp"], self.folder)

    def download(self, package: str) -> Path:
        """All roots share the tarball, so that a seed gives the same sample in each."""
        downloads = self.work / "downloads"
        downloads.mkdir(exist_ok=True)
        pattern = f"{package}_*.orig.tar.*z"
        if not any(downloads.glob(pattern)):
            with tempfile.TemporaryDirectory(dir=downloads) as partial:
                apt = ["apt-get", "-qq", "-oAPT::Sandbox::User=root"]
                self.run([*apt, "update"], downloads)
                self.run([*apt, "source", "--download-only", "--tar-only", package], Path(partial))
                for tarball in Path(partial).glob(pattern):
                    shutil.move(tarball, downloads)
        found = sorted(downloads.glob(pattern))
        if len(found) != 1:
            raise Failure(f"expected one {pattern} in {downloads}, and found {len(found)}")
        return found[0]

    def unpack(self, package: str) -> Path:
        folder = self.folder / package
        if not folder.exists():
            tarball = self.download(package)
            partial = folder.with_suffix(".partial")
            partial.mkdir(exist_ok=True)
            extract = ["tar", "-xf", str(tarball), "--strip-components=1", "--no-same-owner"]
            self.run(extract, partial)
            partial.rename(folder)
        return folder

    def configure(self, project: Project, build: Path | str, archs: Sequence[str]) -> Path:
        """Runs CMake in Release. `build` may be relative to the project's folder."""
        folder = self.unpack(project.name)
        if project.name == "ggml" and (self.root / "usr/lib/llvm-23").is_dir():
            adapt_ggml_to_llvm23(folder)
        if project.uses_hip_language:
            compiler = f"-DCMAKE_HIP_COMPILER={self.compiler or 'clang++-21'}"
        else:
            compiler = f"-DCMAKE_CXX_COMPILER={self.compiler or 'hipcc'}"
        targets = ";".join(archs)
        self.run(
            ["cmake", "-G", "Ninja", "-B", build, "-DCMAKE_BUILD_TYPE=Release", compiler,
             f"-DGPU_TARGETS={targets}", *project.cmake_options], folder,
        )
        return folder / build

    def adopt(self, build: Path, sources: Sequence[str] = ()) -> tuple[int, int]:
        """Adopts these sources, or else all. Returns how many compiles it took, and of how many."""
        only = [f"--only={source}" for source in sources]
        adopt = [*PERTURBED_HEAP, self.folder / "kgen", "adopt", *only, *self.kgen_options]
        output = self.run(adopt, build)
        counts = re.search(r"adopted (\d+) of the (\d+)", output)
        if counts is None:
            raise Failure(f"kgen adopt gave no count:\n{output}")
        if "own command" in output:
            print(output, file=sys.stderr)
        return int(counts[1]), int(counts[2])

    def objects_of(self, build: Path, sources: Sequence[str]) -> dict[str, list[str]]:
        """The objects that CMake makes of each source, from the build folder."""
        commands = json.loads(self.run(["ninja", "-t", "compdb"], build))
        return {
            source: [entry["output"] for entry in commands
                     if entry["file"].endswith(f"/{source}") and entry["output"].endswith(".o")]
            for source in sources
        }

    def check(self, project: Project, sources: Sequence[str], archs: Sequence[str]) -> Result:
        result = Result(project.name, sources)
        with result.blaming(*sources):
            build = self.configure(project, "build", archs)
            result.adopted, result.compiles = self.adopt(build)
            if result.adopted < LEAST_ADOPTED_SHARE * result.compiles:
                raise Failure(f"only {result.adopted} of {result.compiles} compiles are adopted")
            objects = self.objects_of(build, sources)
            # Only the sample stays in the project, as kgen chooses its shortcuts by all of it.
            if self.adopt(build, sources)[0] != sum(map(len, objects.values())):
                raise Failure("a compile of the sample is not adopted")
            with result.timing("build"):
                self.build(build, objects, result)
            result.precompiled = count_precompiled(build / "kgen")
            for source in sorted(set(sources) - result.failed):
                with result.blaming(source):
                    if not objects[source]:
                        raise Failure(f"CMake does not compile {source}")
                    for path in objects[source]:
                        self.find_registered_symbols(project, build / path, result)
            with result.timing("verify"):
                self.run([self.folder / "kgen", "verify", "-B", "kgen", f"-j{self.jobs}"], build)
        return result

    def build(self, build: Path, objects: Mapping[str, Sequence[str]], result: Result) -> None:
        ninja = [*PERTURBED_HEAP, "ninja", "-f", "kgen.ninja", f"-j{self.jobs}", "-k0"]
        try:
            self.run([*ninja, "kgen/all"], build)
        except Failure:
            # An object on disk may be an earlier run's, so ask for each by itself.
            for source, paths in objects.items():
                with result.blaming(source):
                    self.run([*ninja, "kgen.ninja", *paths], build)
            if not result.failed:
                raise

    def find_registered_symbols(self, project: Project, path: Path, result: Result) -> None:
        program = path.with_suffix(".linked")
        self.run(
            ["g++", path, self.folder / "stand_in_runtime.o", "-Wl,--wrap=main",
             *project.link_flags, "-lamdhip64", "-o", program], self.folder,
        )
        output = self.run([program], self.folder)
        counts = re.search(r"(\d+) kernels, (\d+) variables, 0 faults$", output)
        if counts is None:
            raise Failure(f"{program} ended before the stand-in runtime's report:\n{output}")
        result.kernels += int(counts[1])
        result.variables += int(counts[2])


def copy_if_changed(source: Path, copy: Path) -> None:
    if not copy.exists() or not filecmp.cmp(source, copy, shallow=False):
        shutil.copy(source, copy)


def adapt_ggml_to_llvm23(folder: Path) -> None:
    """That clang no longer converts a vector of __bf16 for a builtin that takes one of short."""
    path = folder / "src/ggml-cuda/mma.cuh"
    text = path.read_text()
    adapted = re.sub(r"(ext_vector_type\(4\)\)\)) __bf16", r"\1 short", text)
    if adapted != text:
        path.write_text(adapted)


def count_precompiled(build: Path) -> int:
    records = (build / ".kgen/records").glob("*")
    # A record starts with its output, and later names the precompiled header that it used.
    return sum(path.read_bytes().find(b".kgen/pch/") > 64 for path in records)
