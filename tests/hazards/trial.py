"""Checks one seed, and narrows a finding down to the hazard that causes it."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from check import Outcome, ProjectCheck, Tools
from project import PlacedHazard, Project, draw_project

NO_HAZARD = "(without any hazard)"
SEVERAL = "(not one hazard alone)"


@dataclass(frozen=True)
class Trial:
    project: Project
    outcome: Outcome
    causes: Sequence[str] = ()  # families, or the names above


def find_causes(tools: Tools, project: Project, outcome: Outcome, folder: Path) -> list[str]:
    def failed_checks(hazards: Sequence[PlacedHazard], name: str) -> set[str]:
        if hazards == project.hazards:
            return outcome.failed_checks
        smaller = replace(project, hazards=hazards)
        return ProjectCheck(tools, smaller, folder / name).outcome().failed_checks

    causes = []
    unexplained = outcome.failed_checks
    suspects: list[tuple[str, list[PlacedHazard], str]] = [(NO_HAZARD, [], "no-hazard")]
    suspects += [(each.family, [each], f"hazard-{each.number}") for each in project.hazards]
    for cause, hazards, name in suspects:
        explained = unexplained & failed_checks(hazards, name)
        if explained:
            causes.append(cause)
            unexplained -= explained
        if not unexplained:
            return causes
    return [*causes, SEVERAL]


def try_seed(tools: Tools, workspace: Path, seed: int) -> Trial:
    """Leaves a folder behind only for a finding."""
    project = draw_project(seed)
    folder = workspace / str(seed)
    outcome = ProjectCheck(tools, project, folder / "project").outcome()
    if outcome.differences:
        return Trial(project, outcome, find_causes(tools, project, outcome, folder))
    shutil.rmtree(folder)
    return Trial(project, outcome)
