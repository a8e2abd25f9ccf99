"""What a seed stands for: a frame of ordinary choices, and the hazards placed in it."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from families import FAMILIES
from hazard import Dice, Hazard, Settings

REAL_HIP_SHARE = 1 / 40


@dataclass(frozen=True)
class PlacedHazard:
    family: str
    variant: str
    number: int
    hazard: Hazard
    header_name: str
    users: Sequence[str]

    def fill(self, text: str) -> str:
        return text.replace("@", str(self.number))

    def __str__(self) -> str:
        place = f"in {self.header_name}, used by {' '.join(self.users)}"
        return f"{self.family}: {self.fill(self.variant)} [{place}]"


@dataclass(frozen=True)
class Project:
    seed: int
    hazards: Sequence[PlacedHazard]
    stems: Sequence[str]
    toolchain: str
    arch: str
    has_host: bool
    per_source: bool
    optimize: str
    standard: str
    headers_found: str
    has_second_header: bool
    uses_guards: bool
    real_hip: bool
    device_libs: bool
    perturbed_heap: bool

    @property
    def kind(self) -> str:
        return "host_object" if self.has_host else "code_object"

    @property
    def header_folder(self) -> str:
        return "" if self.headers_found == "beside" else "include/lib/"

    def output(self, stem: str) -> str:
        name = stem if self.per_source else "whole"
        return f"{name}.o" if self.has_host else f"{self.arch}/{name}.hsaco"

    def path(self, placed: PlacedHazard, text: str) -> str:
        return placed.fill(text).replace("~/", self.header_folder)

    def target_settings(self) -> Settings:
        flags = [] if self.real_hip else ["-nogpuinc"]
        if self.headers_found == "-isystem":
            flags += ["-isystem", "include", "-isystem", "include/lib"]
        own = Settings(include_dirs=["include/lib"] if self.headers_found == "-I" else [],
                       flags=flags)
        return joined(own, *(self._filled(placed, placed.hazard.target_settings)
                             for placed in self.hazards))

    def source_settings(self, stem: str) -> Settings:
        return joined(*(
            self._filled(placed, placed.hazard.user_settings if stem in placed.users
                         else placed.hazard.other_settings)
            for placed in self.hazards))

    def _filled(self, placed: PlacedHazard, settings: Settings) -> Settings:
        lists = (settings.defines, settings.include_dirs, settings.flags)
        return Settings(*([self.path(placed, word) for word in words] for words in lists))

    def __str__(self) -> str:
        traits = {"per_source": self.per_source, "real HIP headers": self.real_hip,
                  "perturbed heap": self.perturbed_heap}
        return ", ".join([self.toolchain, self.arch, self.kind, f"-O{self.optimize}", self.standard,
                          f"headers {self.headers_found}", *filter(traits.get, traits)])


def joined(*layers: Settings) -> Settings:
    return Settings(defines=[word for layer in layers for word in layer.defines],
                    include_dirs=[word for layer in layers for word in layer.include_dirs],
                    flags=[word for layer in layers for word in layer.flags])


def draw_hazard(generator: random.Random, number: int, stems: Sequence[str]) -> PlacedHazard:
    family = generator.choice(list(FAMILIES))
    rule = generator.choice(FAMILIES[family])
    dice = Dice(generator)
    hazard = rule(dice)
    variant = f"{rule.__name__.replace('_', ' ')} ({', '.join(dice.chosen)})"
    header_name = generator.choices(("common.h", "inner.h", "second.h"), (6, 2, 1))[0]
    has_own_settings = hazard.user_settings != Settings()
    user_count = generator.choice((1, len(stems) - 1 if has_own_settings else len(stems)))
    users = sorted(generator.sample(stems, user_count))
    return PlacedHazard(family, variant, number, hazard, header_name, users)


def draw_project(seed: int) -> Project:
    generator = random.Random(seed)

    def chance(probability: float) -> bool:
        return generator.random() < probability

    real_hip = chance(REAL_HIP_SHARE)
    stems = ("a", "b", "c") if chance(0.3) and not real_hip else ("a", "b")
    count = generator.choices((1, 2, 3), (4, 4, 2))[0]
    placed = [draw_hazard(generator, number, stems) for number in range(1, count + 1)]
    hazards = [each.hazard for each in placed]
    return Project(
        seed=seed, hazards=placed, stems=stems, real_hip=real_hip,
        toolchain=generator.choice(("stock", "current")),
        arch=generator.choice(("gfx90a", "gfx90a", "gfx1030")),
        has_host=chance(0.3) or any(hazard.needs_host for hazard in hazards),
        per_source=chance(0.6) or any(hazard.needs_per_source for hazard in hazards),
        optimize=generator.choices("0123sz", (2, 1, 2, 6, 1, 1))[0],
        standard=generator.choice(("c++17", "c++17", "c++20")),
        headers_found=generator.choice(("beside", "-I", "-isystem")),
        has_second_header=any(each.header_name == "second.h" for each in placed),
        uses_guards=chance(0.5),
        device_libs=real_hip or any(hazard.needs_device_libs for hazard in hazards),
        perturbed_heap=chance(0.3),
    )
