"""Results, and the table that sets them beside their goals."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from bench import Bench


@dataclass(frozen=True)
class Result:
    work: str
    kgen: Sequence[float]
    peer: Sequence[float]
    # The least that peer / kgen may be; with `ceiling`, the most that kgen / peer may be.
    goal: float
    ceiling: bool = False
    peer_name: str = "CMake"
    unit: str = "s"
    # The generators' seconds, kgen's then the peer's, where the row itself times Ninja.
    generation: tuple[Sequence[float], Sequence[float]] = ((), ())
    # The number of kernels whose machine code was found equal.
    compared: int | None = None
    note: str = ""


def figure(values: Sequence[float], unit: str) -> str:
    value = median(values)
    return f"{value:.0f} {unit}" if value >= 100 else f"{value:#.3g} {unit}"


def cells(result: Result) -> list[str]:
    over, under = (result.kgen, result.peer) if result.ceiling else (result.peer, result.kgen)
    ratio = median(over) / median(under)
    met = ratio <= result.goal if result.ceiling else ratio >= result.goal
    return [
        result.work,
        figure(result.kgen, result.unit),
        f"{figure(result.peer, result.unit)} ({result.peer_name})",
        f"{ratio:.2f}x",
        f"{min(over) / max(under):.2f}-{max(over) / min(under):.2f}",
        f"{'<=' if result.ceiling else '>='} {result.goal:g}x {'met' if met else 'MISSED'}",
        f"{len(result.kgen)}, {len(result.peer)}",
        ", ".join(figure(seconds, "s") for seconds in result.generation if seconds),
        "" if result.compared is None else str(result.compared),
    ]


def table(results: Sequence[Result], markdown: bool) -> str:
    head = "Work,kgen,Peer,Ratio,Spread,Goal,Runs,Generation,Equal kernels".split(",")
    rows = [head, *map(cells, results)]
    if markdown:
        rows.insert(1, ["---"] * len(head))
        lines = [f"| {' | '.join(row)} |" for row in rows]
    else:
        widths = [max(map(len, column)) for column in zip(*rows)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    notes = [
        "Figures are medians; the spread is the least and the greatest ratio of any two runs.",
        "Runs and Generation give kgen, then the peer. Builds time only `ninja` unless stated.",
        *(result.note for result in results if result.note),
    ]
    return "\n".join([*lines, "", *(f"- {note}" for note in notes)])


def conditions(bench: Bench, hip_peer: str) -> str:
    def version(program: str) -> str:
        return bench.run([program, "--version"]).output.splitlines()[0]

    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"{model[1] if model else os.uname().machine}, -j{bench.jobs}, "
        f"load {os.getloadavg()[0]:.1f} at the start; seed {bench.seed}, scale {bench.scale:g}.\n"
        f"{version(bench.tool('clang'))}; {version(bench.cmake)}; ninja {version('ninja')}.\n"
        f"CMake builds host objects with {hip_peer}."
    )
