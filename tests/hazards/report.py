"""Findings and the summary, as text."""

import textwrap
from collections import Counter
from collections.abc import Sequence

from families import FAMILIES
from trial import NO_HAZARD, SEVERAL, Trial

# So many projects do not all miss one shortcut by chance.
ENOUGH_FOR_BOTH_SHORTCUTS = 20


def finding(trial: Trial) -> str:
    details = [*map(str, trial.project.hazards), f"cause: {', '.join(trial.causes)}",
               *(f"{each.check}: {each.text}" for each in trial.outcome.differences)]
    indented = (textwrap.indent(detail, "      ")[4:] for detail in details)
    return "\n".join([f"FAILED seed {trial.project.seed}: {trial.project}", *indented, ""])


def gaps(trials: Sequence[Trial]) -> list[str]:
    """Why a run without findings would still show nothing."""
    compared = [trial.outcome for trial in trials if trial.outcome.verified]
    precompiled = any(outcome.precompiled for outcome in compared)
    split = any(outcome.split for outcome in compared)
    if len(trials) >= ENOUGH_FOR_BOTH_SHORTCUTS:
        shortcuts = {"a precompiled header": precompiled, "the split": split}
        return [f"no verified project used {name}" for name, used in shortcuts.items() if not used]
    if any(trial.outcome.precompiled or trial.outcome.split for trial in trials):
        return []
    return ["no project used a shortcut"]


def family_table(trials: Sequence[Trial]) -> list[str]:
    causes = Counter(cause for trial in trials for cause in set(trial.causes))
    row = "{:<24}{:>9}{:>13}{:>7}{:>10}".format
    rows = [row("family", "projects", "precompiled", "split", "findings")]
    for family in FAMILIES:
        outcomes = [trial.outcome for trial in trials
                    if any(placed.family == family for placed in trial.project.hazards)]
        rows.append(row(family, len(outcomes), sum(each.precompiled for each in outcomes),
                        sum(each.split for each in outcomes), causes[family]))
    return rows + [row(name, "", "", "", causes[name]) for name in (NO_HAZARD, SEVERAL)
                   if causes[name]]


def summary(trials: Sequence[Trial], cpu_seconds: float) -> str:
    outcomes = [trial.outcome for trial in trials]
    lines = [
        *family_table(trials), "",
        f"{len(trials)} projects, {cpu_seconds / len(trials):.2f} CPU seconds each",
        f"{sum(each.precompiled for each in outcomes)} used a precompiled header",
        f"{sum(each.split for each in outcomes)} were split",
        f"{sum(each.verified for each in outcomes)} went through kgen verify",
        f"{sum(each.plain_failed and each.build_failed for each in outcomes)} failed to compile "
        "on both sides",
    ]
    accidents = [str(trial.project.seed) for trial in trials if trial.outcome.plain_failed
                 and not any(placed.hazard.may_fail for placed in trial.project.hazards)]
    if accidents:
        lines.append(f"seeds that plain clang rejects unexpectedly: {' '.join(accidents)}")
    checks = Counter(check for each in outcomes for check in each.failed_checks)
    if checks:
        counts = (f"{check} {count}" for check, count in sorted(checks.items()))
        lines.append(f"findings by check: {', '.join(counts)}")
    return "\n".join(lines)
