"""The conditions that both sides share, and how a command is run and timed under them."""

import contextlib
import os
import random
import shlex
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]
Files = Mapping[str, str]


class Failure(Exception):
    """Something that makes a figure worthless."""


@dataclass(frozen=True)
class Run:
    seconds: float
    output: str


@dataclass(frozen=True)
class Bench:
    kgen: str
    cmake: str
    sccache: str
    sdk: Path
    folder: Path
    jobs: int
    repeat: int
    budget: float
    seed: int
    scale: float
    verifies: bool

    def tool(self, name: str) -> str:
        return str(self.sdk / "llvm/bin" / name)

    def scaled(self, count: int) -> int:
        return max(1, round(count * self.scale))

    def dice(self, corpus: str) -> random.Random:
        """A generator for one corpus, which is then the same whichever rows are run."""
        return random.Random(f"{self.seed} {corpus}")

    def environment(self) -> dict[str, str]:
        """Private caches, out of reach of the user's cache and compiler settings."""
        return {
            "PATH": os.environ["PATH"],
            "HOME": str(self.folder),
            "XDG_CACHE_HOME": str(self.folder / "caches"),
            "CCACHE_DIR": str(self.folder / "caches/ccache"),
            "SCCACHE_DIR": str(self.folder / "caches/sccache"),
            "SCCACHE_SERVER_UDS": str(self.folder / "sccache.socket"),
        }

    @contextlib.contextmanager
    def sccache_server(self) -> Iterator[None]:
        environment = {**self.environment(), "SCCACHE_START_SERVER": "1", "SCCACHE_NO_DAEMON": "1"}
        try:
            server = subprocess.Popen([self.sccache], env=environment, stdout=subprocess.DEVNULL)
        except OSError as error:
            raise Failure(f"cannot run {self.sccache}: {error.strerror}") from error
        with server:
            try:
                socket = Path(environment["SCCACHE_SERVER_UDS"])
                while server.poll() is None and not socket.exists():
                    time.sleep(0.01)
                yield
            finally:
                server.terminate()

    def run(self, command: Command) -> Run:
        words = [str(word) for word in command]
        start = time.perf_counter()
        try:
            done = subprocess.run(
                words, env=self.environment(), text=True, errors="replace", check=False,
                stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
            )
        except OSError as error:
            raise Failure(f"cannot run {words[0]}: {error.strerror}") from error
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            raise Failure(f"{shlex.join(words)} failed:\n{done.stdout[-4000:]}")
        return Run(seconds, done.stdout)

    def rounds(self, *seconds: list[float], count: int | None = None) -> Iterator[list[int]]:
        """Yields, for each round, the sides to run, given each side's growing list of timings.

        The sides take turns to go first, so that neither always finds the file cache warm.
        """
        for number in range(count or self.repeat):
            due = [side for side, spent in enumerate(seconds) if sum(spent) < self.budget]
            if due:
                yield due[::-1] if number % 2 else due


def write_files(folder: Path, files: Files) -> None:
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
