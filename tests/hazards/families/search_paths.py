"""Two headers of one name, of which only clang's own search finds the right one."""

from hazard import PADDING, Dice, Hazard, Settings, by_macro, flags, guarded

LEFT, RIGHT = "left@", "right@"
READ = "out[@] = CONFIG@;"


def rivals(dice: Dice) -> dict[str, str]:
    once = dice.chance("pragma once", 0.3)
    padding = PADDING if dice.chance("large") else ""
    texts = {side: f"#define CONFIG@ {value}\n{padding}"
             for side, value in ((LEFT, 1), (RIGHT, 2))}
    return {f"{side}/config@.h": f"#pragma once\n{text}" if once else guarded("CONFIG@_H", text)
            for side, text in texts.items()}


def placed(dice: Dice, include: str) -> tuple[str, str]:
    """The header's opening and the sources' first line."""
    return dice.pick({"from the header": (include, ""), "from the source": ("", include),
                      "from both": (include, include)})


def rival_folders(dice: Dice) -> Hazard:
    left = f"$(source_dir)/{LEFT}"
    settings = dice.pick({
        "-I -I": Settings(include_dirs=[LEFT, RIGHT]),
        "-I repeated": flags(f"-I{LEFT}", f"-I{RIGHT}", f"-I{LEFT}"),
        "-isystem before -I": flags("-isystem", LEFT, f"-I{RIGHT}"),
        "-I that is -isystem too": Settings(include_dirs=[LEFT, RIGHT], flags=["-isystem", LEFT]),
        "-I that is -idirafter too": flags(f"-I{LEFT}", f"-I{RIGHT}", "-idirafter", LEFT),
        "-isystem through a link": flags(f"-I{LEFT}", f"-I{RIGHT}", "-isystem", "link@"),
        "-isystem through ..": flags(f"-I{LEFT}", f"-I{RIGHT}", "-isystem", f"{RIGHT}/../{LEFT}"),
        "joined -isystem": flags(f"-isystem{left}", "-isystem", RIGHT),
        "-iquote": flags(f"-I{RIGHT}", "-iquote", LEFT),
        "-idirafter": flags("-idirafter", LEFT, "-isystem", RIGHT),
        "--include-directory=": flags(f"--include-directory={left}", f"-I{RIGHT}"),
        "--include-directory-after=": flags(f"--include-directory-after={left}", f"-I{RIGHT}"),
        "-cxx-isystem": flags(f"-cxx-isystem{left}", "-idirafter", RIGHT),
        "-iwithprefixbefore": flags("-iprefix$(source_dir)/", f"-iwithprefixbefore{LEFT}",
                                    "-isystem", RIGHT),
        "-Wp,-I": flags(f"-Wp,-I{left}", "-isystem", RIGHT),
        "-Xclang -I": flags("-Xclang", f"-I{left}", "-isystem", RIGHT),
        "trailing slash": flags(f"-I{LEFT}/", f"-I{RIGHT}", "-isystem", f"{LEFT}/."),
    })
    opening, before = placed(dice, "#include " + dice.word('"config@.h"', "<config@.h>"))
    return Hazard(opening=opening, before_includes=before, kernel=READ, files=rivals(dice),
                  symlinks={"link@": LEFT}, target_settings=settings)


def rival_neighbour(dice: Dice) -> Hazard:
    place = dice.pick({"beside the source": "config@.h", "beside the header": "~/config@.h"})
    opening, before = placed(dice, "#include " + dice.word('"config@.h"', "<config@.h>"))
    return Hazard(opening=opening, before_includes=before, kernel=READ,
                  files={**rivals(dice), place: guarded("CONFIG@_H", "#define CONFIG@ 3")},
                  target_settings=Settings(include_dirs=[LEFT]))


def next_header(dice: Dice) -> Hazard:
    include_next = "#include_next <config@.h>"
    wrapper = dice.pick({
        "first": f"#pragma once\n{include_next}\n#define EXTRA@ 10",
        "last": f"#pragma once\n#define EXTRA@ 10\n{include_next}",
        "if there is one": f"#pragma once\n#if __has_include_next(<config@.h>)\n{include_next}\n"
                           "#define EXTRA@ 10\n#else\n#define EXTRA@ 20\n#endif",
    })
    option = dice.word("-I", "-isystem")
    opening, before = placed(dice, "#include <config@.h>")
    return Hazard(opening=opening, before_includes=before, kernel="out[@] = CONFIG@ + EXTRA@;",
                  files={**rivals(dice), "wrap@/config@.h": wrapper},
                  target_settings=flags(option, "wrap@", option, LEFT, option, RIGHT))


def probed_header(dice: Dice) -> Hazard:
    test = dice.pick({
        "angled": "#if __has_include(<config@.h>)", "quoted": '#if __has_include("config@.h")',
        "named by a macro": "#define NAME@ <config@.h>\n#if __has_include(NAME@)",
    })
    folder = Settings(include_dirs=[LEFT])
    target, user = dice.pick({"absent": (Settings(), Settings()), "present": (folder, Settings()),
                              "present for some": (Settings(), folder)})
    return Hazard(header=f"{test}\n#define FOUND@\n#endif\n" + by_macro("FOUND@"),
                  kernel="out[@] = seen@;", files={f"{LEFT}/config@.h": ""},
                  target_settings=target, user_settings=user)


def linked_header(dice: Dice) -> Hazard:
    files = {**rivals(dice), f"{LEFT}/inner/empty.h": "",
             f"{LEFT}/entry@.h": '#pragma once\n#include "config@.h"'}
    symlinks = {f"{RIGHT}/entry@.h": f"../{LEFT}/entry@.h", f"{RIGHT}/door@": f"../{LEFT}/inner"}
    name = dice.pick({"a link's neighbour": "entry@.h", ".. after a link": "door@/../config@.h",
                      ".. after a folder": f"../{LEFT}/config@.h"})
    opening, before = placed(dice, f"#include <{name}>")
    return Hazard(opening=opening, before_includes=before, kernel=READ, files=files,
                  symlinks=symlinks, target_settings=flags(dice.word("-I", "-isystem"), RIGHT))


def shadowed_standard_header(dice: Dice) -> Hazard:
    name = dice.word("iso646.h", "cstdbool", "stdalign.h")
    opening, before = placed(dice, f"#include <{name}>")
    return Hazard(opening=opening, before_includes=before, header=by_macro("OWN@"),
                  kernel="out[@] = seen@;", files={f"own@/{name}": "#define OWN@"},
                  target_settings=flags(dice.word("-I", "-isystem", "-idirafter"), "own@"))


RULES = [rival_folders] * 4 + [
    rival_neighbour, next_header, probed_header, linked_header, shadowed_standard_header,
]
