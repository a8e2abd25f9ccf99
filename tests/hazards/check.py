"""Builds one project with kgen and with plain clang, and says what differs."""

import os
import re
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from diagnostics import located_diagnostics
from project import Project
from toolchain import Toolchain
from writer import write_project

# Makes a tool that reads freed memory do so visibly.
PERTURBED_HEAP = {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=0", "MALLOC_PERTURB_": "165"}
TIME_LIMIT_SECONDS = 600
CODEGEN_STEP = re.compile(r"^\[\d+/\d+\] CODEGEN ", re.MULTILINE)
# What `kgen verify` prints after the output of its own build.
VERDICT = re.compile(r"^(kgen: error|[^\n]* differs from ).*", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Tools:
    kgen: str
    verifier: str
    toolchains: Mapping[str, Toolchain]
    cache: Path


@dataclass(frozen=True)
class Difference:
    check: str
    text: str


@dataclass
class Outcome:
    differences: list[Difference] = field(default_factory=list)
    precompiled: bool = False
    split: bool = False
    verified: bool = False
    plain_failed: bool = False
    build_failed: bool = False

    @property
    def failed_checks(self) -> set[str]:
        return {difference.check for difference in self.differences}


@dataclass(frozen=True)
class Run:
    status: int
    output: str


def excerpt(output: str) -> str:
    return "\n".join(line[:200] for line in output.strip().splitlines()[-12:])


class ProjectCheck:
    def __init__(self, tools: Tools, project: Project, folder: Path) -> None:
        self.tools = tools
        self.project = project
        self.folder = folder
        self.build_folder = folder / "build"
        self.toolchain = tools.toolchains[project.toolchain]

    def outcome(self) -> Outcome:
        write_project(self.project, self.folder)
        generation = self.run([self.tools.kgen, *self.toolchain.kgen_options, "-B", "build"])
        if generation.status != 0:
            return Outcome([Difference("generation", excerpt(generation.output))])
        build = self.run(["ninja", "-C", "build", "-j1", "-k0"])
        (self.folder / "plain").mkdir()
        plain = {stem: self.compile_plainly(stem) for stem in self.project.stems}
        outcome = Outcome(
            [*self.status_differences(build, plain), *self.diagnostic_differences(build, plain)],
            precompiled=self.used_precompiled_header(),
            split=CODEGEN_STEP.search(build.output) is not None,
            plain_failed=any(run.status != 0 for run in plain.values()),
            build_failed=build.status != 0,
        )
        if not outcome.plain_failed and not outcome.build_failed:
            outcome.differences += self.link_differences()
            outcome.verified = self.can_be_verified()
        if outcome.verified:
            outcome.differences += self.code_differences()
        return outcome

    def can_be_verified(self) -> bool:
        """A joined host object is verified by its parts, which another kgen names differently."""
        is_joined = self.project.has_host and not self.project.per_source
        return not is_joined or self.tools.verifier == self.tools.kgen

    def run(self, command: Sequence[str]) -> Run:
        environment = {"PATH": os.environ["PATH"], "XDG_CACHE_HOME": str(self.tools.cache),
                       **(PERTURBED_HEAP if self.project.perturbed_heap else {})}
        done = subprocess.run(
            command, cwd=self.folder, env=environment, text=True, errors="replace", check=False,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
            timeout=TIME_LIMIT_SECONDS,
        )
        with (self.folder / "commands.log").open("a") as log:
            print("$", *command, f"\n{done.stdout}exit {done.returncode}\n", file=log)
        return Run(done.returncode, done.stdout)

    def compile_plainly(self, stem: str, *flags: str) -> Run:
        command = self.toolchain.plain_command(self.project, stem, self.folder)
        return self.run([*command, *flags, "-o", f"plain/{stem}.o"])

    def status_differences(self, build: Run, plain: Mapping[str, Run]) -> Iterator[Difference]:
        ending = excerpt(build.output)
        rejected = {self.project.output(stem) for stem, run in plain.items() if run.status != 0}
        missing = {output for output in map(self.project.output, plain)
                   if not (self.build_folder / output).exists()}
        for output in sorted(rejected - missing):
            yield Difference("status", f"kgen builds {output}, and plain clang fails")
        for output in sorted(missing - rejected):
            yield Difference("status", f"only plain clang builds {output}:\n{ending}")
        if missing == rejected and (build.status != 0) != bool(rejected):
            yield Difference("status", f"ninja exits with {build.status}:\n{ending}")

    def diagnostic_differences(self, build: Run, plain: Mapping[str, Run]) -> Iterator[Difference]:
        def of_plain(run: Run) -> set[str]:
            return located_diagnostics(run.output, self.folder, self.folder)

        actual = located_diagnostics(build.output, self.build_folder, self.folder)
        expected = {line for run in plain.values() for line in of_plain(run)}
        extra = actual - expected
        # One clang call stops at a failed device pass, while Ninja may run the host's too.
        for stem, run in plain.items():
            if extra and self.project.has_host and run.status != 0:
                extra -= of_plain(self.compile_plainly(stem, "--cuda-host-only"))
        for line in sorted(expected - actual):
            yield Difference("diagnostics", f"only plain clang: {line}")
        for line in sorted(extra):
            yield Difference("diagnostics", f"only kgen: {line}")

    def link_differences(self) -> Iterator[Difference]:
        def link(*objects: str) -> Run:
            return self.run(["g++", "-shared", *objects, "-o", "plain/linked.so"])

        if not self.project.has_host:
            return
        for output in sorted(set(map(self.project.output, self.project.stems))):
            linked = link(f"build/{output}")
            plain_objects = [f"plain/{stem}.o" for stem in self.project.stems
                             if self.project.output(stem) == output]
            if linked.status != 0 and link(*plain_objects).status == 0:
                yield Difference("link", excerpt(linked.output))

    def code_differences(self) -> Iterator[Difference]:
        run = self.run([self.tools.verifier, "verify", "--no-build", "-B", "build", "-j1"])
        if run.status != 0:
            verdict = VERDICT.search(run.output)
            yield Difference("verify", excerpt(verdict[0] if verdict else run.output))

    def used_precompiled_header(self) -> bool:
        """One that holds only what the compiler includes by itself tests nothing here."""
        # A record starts with its output, and later names the precompiled header that it used.
        matches = (re.search(rb"\.kgen/pch/\w+/prefix\.pch", record.read_bytes())
                   for record in self.build_folder.glob(".kgen/records/*"))
        used = {match[0].decode() for match in matches if match and match.start() > 64}
        names = [header.name.encode() for header in self.folder.rglob("*.h")
                 if self.build_folder not in header.parents] + [b"hip_runtime.h"]
        files = [self.build_folder / name for name in used]
        contents = [file.read_bytes() for file in files if file.is_file()]
        return any(name in content for content in contents for name in names)
