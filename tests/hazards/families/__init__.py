"""The grammar: each family's rules. A rule that is listed twice is drawn twice as often."""

from collections.abc import Mapping, Sequence

from hazard import Rule

from . import (
    back_end, builtin_macros, deferred_errors, guards, initialisers, late_declarations,
    late_warnings, mangling, pragmas, search_paths, source_settings, variables,
)

FAMILIES: Mapping[str, Sequence[Rule]] = {
    "variables": variables.RULES,
    "late declarations": late_declarations.RULES,
    "pragmas": pragmas.RULES,
    "guards": guards.RULES,
    "search paths": search_paths.RULES,
    "source settings": source_settings.RULES,
    "builtin macros": builtin_macros.RULES,
    "initialisers": initialisers.RULES,
    "mangling": mangling.RULES,
    "deferred errors": deferred_errors.RULES,
    "late warnings": late_warnings.RULES,
    "back-end diagnostics": back_end.DIAGNOSTIC_RULES,
    "code generation": back_end.CODE_RULES,
}
