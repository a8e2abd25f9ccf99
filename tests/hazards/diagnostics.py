"""The located warnings and errors in a tool's output, in a form that two builds can share."""

import os
import re
from pathlib import Path

COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
LOCATED = re.compile(r"^(.+?):(\d+:\d+): (?:fatal )?(warning|error): (.*)$", re.MULTILINE)
# As in "(lambda at ../include/common.h:3:9)".
FOLDER_IN_TEXT = re.compile(r"[^\s'(]*/(?=[\w.]+:\d+:\d+)")


def located_diagnostics(output: str, working_folder: Path, project_folder: Path) -> set[str]:
    found = set()
    for name, position, severity, text in LOCATED.findall(COLOUR.sub("", output)):
        path = working_folder / name
        # `#line` and the assembler name files that do not exist.
        if path.exists():
            name = os.path.relpath(path.resolve(), project_folder)
        found.add(f"{name}:{position}: {severity}: {FOLDER_IN_TEXT.sub('', text)}")
    return found
