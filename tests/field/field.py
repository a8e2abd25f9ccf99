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
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from sample import Project

HERE = Path(__file__).resolve().parent
# Makes a tool that reads freed memory write garbage, where it would often be lucky.
PERTURBED_HEAP = ["env", "GLIBC_TUNABLES=glibc.malloc.tcache_count=0", "MALLOC_PERTURB_=165"]

Command = Sequence[str | Path]


class Failure(Exception):
    """A step that went wrong, with what it printed."""


@dataclass
class Result:
    project: str
    sources: Sequence[str]
    failed: set[str] = field(default_factory=set)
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

    def check(self, project: Project, sources: Sequence[str]) -> Result:
        folder = self.folder / project.name
        kgen = self.folder / "kgen"
        ninja = [*PERTURBED_HEAP, "ninja", "-C", "build", "-j", str(self.jobs), "-k", "0"]
        result = Result(project.name, sources)
        write_project(folder, project, sources)
        if project.name == "ggml" and (self.root / "usr/lib/llvm-23").is_dir():
            adapt_ggml_to_llvm23(folder)
        with result.blaming(*sources):
            with result.timing("build"):
                self.run([*PERTURBED_HEAP, kgen, "-B", "build", *self.kgen_options], folder)
                try:
                    self.run(ninja, folder)
                except Failure:
                    # An object on disk may be an earlier run's, so ask for each by itself.
                    for source in sources:
                        with result.blaming(source):
                            self.run([*ninja, object_name(source)], folder)
                    if not result.failed:
                        raise
            result.precompiled = count_precompiled(folder / "build")
            for source in sources:
                if source not in result.failed:
                    with result.blaming(source):
                        self.find_registered_symbols(project, source, result)
            with result.timing("verify"):
                self.run([kgen, "verify", "-B", "build", "-j", str(self.jobs)], folder)
        return result

    def find_registered_symbols(self, project: Project, source: str, result: Result) -> None:
        folder = self.folder / project.name
        program = folder / "linked" / Path(source).stem
        program.parent.mkdir(exist_ok=True)
        self.run(
            ["g++", f"build/{object_name(source)}", self.folder / "stand_in_runtime.o",
             "-Wl,--wrap=main", *project.link_flags, "-lamdhip64", "-o", program], folder,
        )
        output = self.run([program], folder)
        counts = re.search(r"(\d+) kernels, (\d+) variables, 0 faults$", output)
        if counts is None:
            raise Failure(f"{program} ended before the stand-in runtime's report:\n{output}")
        result.kernels += int(counts[1])
        result.variables += int(counts[2])


def object_name(source: str) -> str:
    return f"{Path(source).stem}.o"


def copy_if_changed(source: Path, copy: Path) -> None:
    if not copy.exists() or not filecmp.cmp(source, copy, shallow=False):
        shutil.copy(source, copy)


def write_project(folder: Path, project: Project, sources: Sequence[str]) -> None:
    """Only the sample is in the project, as kgen chooses its shortcuts by the whole of it."""
    copy_if_changed(HERE / "projects" / project.name / "kgen.yaml", folder / "kgen.yaml")
    target = {"kind": "host_object", "per_source": True, "deps": project.deps, "sources": sources}
    text = json.dumps({"targets": {"sample": target}}, indent=2) + "\n"
    path = folder / "sample.yaml"
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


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
