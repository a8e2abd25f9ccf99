"""Works out from a build on one core how long it would take on more.

Each step keeps the duration that Ninja logged, so the figure leaves out what cores cost each other
in memory bandwidth and clock speed.
"""

import heapq
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bench import Bench, Failure


@dataclass(frozen=True)
class Goal:
    folder: Path
    name: str
    manifest: str = "build.ninja"


@dataclass(frozen=True, order=True)
class Step:
    """A line of .ninja_log. A step with several outputs has an equal one for each."""

    start_ms: int
    end_ms: int
    command: str

    @property
    def seconds(self) -> float:
        return (self.end_ms - self.start_ms) / 1000


def read_log(folder: Path) -> set[str]:
    log = folder / ".ninja_log"
    return set(log.read_text().splitlines()[1:]) if log.exists() else set()


def prerequisites(bench: Bench, goal: Goal, steps: Mapping[str, Step]) -> dict[Step, set[Step]]:
    """For each step that ran on the way to the goal, those that it had to wait for."""
    graph: dict[Step, set[Step]] = {}

    @cache
    def last_steps(path: str) -> frozenset[Step]:
        query = ["ninja", "-C", str(goal.folder), "-f", goal.manifest, "-t", "query", path]
        lines = bench.run(query).output.partition("  outputs:")[0].splitlines()
        inputs = [line.strip().lstrip("| ") for line in lines if line.startswith("    ")]
        before = frozenset(step for name in inputs for step in last_steps(name))
        if path not in steps:
            return before
        graph[steps[path]] = set(before)
        return frozenset([steps[path]])

    last_steps(goal.name)
    return graph


def makespan(graph: Mapping[Step, set[Step]], cores: int) -> float:
    """A free core takes the ready step that Ninja started first."""
    waiting = sorted(graph)
    running: list[tuple[float, Step]] = []
    done: set[Step] = set()
    now = 0.0
    while waiting or running:
        for step in [step for step in waiting if graph[step] <= done][: cores - len(running)]:
            waiting.remove(step)
            heapq.heappush(running, (now + step.seconds, step))
        now, step = heapq.heappop(running)
        done.add(step)
    return now


def simulated_seconds(bench: Bench, goal: Goal, cores: int) -> float:
    """Brings the goal up to date with one job. Ninja's own time and kgen's check stay serial."""
    earlier = read_log(goal.folder)
    run = bench.run(["ninja", "-C", goal.folder, "-f", goal.manifest, "-j1", goal.name])
    entries = (line.split("\t") for line in read_log(goal.folder) - earlier)
    steps = {path: Step(int(start), int(end), command) for start, end, _, path, command in entries}
    graph = prerequisites(bench, goal, steps)
    if not graph:
        raise Failure(f"{goal.name} was up to date in {goal.folder}")
    return run.seconds - sum(step.seconds for step in graph) + makespan(graph, cores)
