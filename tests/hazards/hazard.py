"""One hazard: the pieces that it adds to a project, and the dice that choose its variant."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

Choice = TypeVar("Choice")

# kgen precompiles and splits only where it expects a gain, which it judges by size.
PADDING = "\n#if 0\n" + ";" * 55_000 + "\n#endif\n"


@dataclass(frozen=True)
class Settings:
    """The keys of kgen.yaml with the same names."""

    defines: Sequence[str] = ()
    include_dirs: Sequence[str] = ()
    flags: Sequence[str] = ()


@dataclass(frozen=True)
class Hazard:
    """Hazards combine because `@` becomes a number of their own, in every text and path.

    In a source's text, `$` becomes its stem. A path that starts with `~/` lies in the folder of
    the shared headers. Some sources, the hazard's users, get its source text; the rest only
    include the headers.
    """

    opening: str = ""  # the first lines of common.h
    header: str = ""  # somewhere in the shared headers
    before_includes: str = ""
    after_includes: str = ""
    source: str = ""
    every_source: str = ""
    kernel: str = ""  # statements that see `int* out`, `float* real` and `int n`
    host: str = ""  # statements that see the same, and `int sum`
    files: Mapping[str, str] = field(default_factory=dict)
    symlinks: Mapping[str, str] = field(default_factory=dict)
    target_settings: Settings = Settings()
    user_settings: Settings = Settings()
    other_settings: Settings = Settings()
    needs_host: bool = False
    needs_per_source: bool = False
    needs_device_libs: bool = False
    may_fail: bool = False


class Dice:
    """Makes choices and remembers their names, which then describe the variant."""

    def __init__(self, generator: random.Random) -> None:
        self._generator = generator
        self.chosen: list[str] = []

    def word(self, *words: str) -> str:
        word = self._generator.choice(words)
        if word:
            self.chosen.append(word)
        return word

    def pick(self, choices: Mapping[str, Choice]) -> Choice:
        return choices[self.word(*choices)]

    def chance(self, name: str, probability: float = 0.5) -> bool:
        happens = self._generator.random() < probability
        if happens:
            self.chosen.append(name)
        return happens


Rule = Callable[[Dice], Hazard]


def flags(*words: str) -> Settings:
    return Settings(flags=words)


def guarded(guard: str, text: str) -> str:
    return f"#ifndef {guard}\n#define {guard}\n{text}\n#endif"


def by_macro(name: str, if_defined: str = "2", otherwise: str = "1") -> str:
    """Defines the constant `seen@`, which tells whether the macro was defined here."""
    return (f"#ifdef {name}\nconstexpr int seen@ = {if_defined};\n"
            f"#else\nconstexpr int seen@ = {otherwise};\n#endif")
