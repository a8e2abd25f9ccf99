"""Headers whose effect depends on what was included or defined before them."""

from hazard import Dice, Hazard, Settings, by_macro, flags, guarded

READ_PART = "#ifdef PART@\nout[@] = PART@;\n#endif"
READ_SEEN = "out[@] = seen@;"


def guard_set_elsewhere(dice: Dice) -> Hazard:
    files = {"~/part@.h": guarded("PART@_H", "#define PART@ 3"),
             "~/rival@.h": guarded("PART@_H", "#define PART@ 4"),
             "~/blocker@.h": "#pragma once\n#define PART@_H"}
    include = '#include "part@.h"'
    opening, before, target, user = dice.pick({
        "by nobody": ("", "", Settings(), Settings()),
        "by the source": ("", "#define PART@_H", Settings(), Settings()),
        "by the header": ("#define PART@_H\n", "", Settings(), Settings()),
        "by an earlier header": ("", '#include "blocker@.h"', Settings(), Settings()),
        "by a header with the same guard": ("", '#include "rival@.h"', Settings(), Settings()),
        "by the header's first include": ('#include "rival@.h"\n', "", Settings(), Settings()),
        "by -D": ("", "", Settings(defines=["PART@_H"]), Settings()),
        "by one source's -D": ("", "", Settings(), Settings(defines=["PART@_H"])),
        "by -D and -U": ("", "", Settings(defines=["PART@_H"]), flags("-UPART@_H")),
        "by -include": ("", "", flags("-include", "~/rival@.h"), Settings()),
        "by -imacros": ("", "", flags("-imacros", "~/blocker@.h"), Settings()),
    })
    return Hazard(opening=opening + include, before_includes=before, files=files, kernel=READ_PART,
                  target_settings=target, user_settings=user)


def included_twice(dice: Dice) -> Hazard:
    body = "#ifdef PART@\n#undef PART@\n#define PART@ 2\n#else\n#define PART@ 1\n#endif"
    text = dice.pick({
        "unguarded": body,
        "guarded": guarded("PART@_H", body),
        "pragma once": f"#pragma once\n{body}",
        "guard never defined": f"#ifndef PART@_H\n#define PART@_HH\n{body}\n#endif",
        "text after the guard": guarded("PART@_H", "") + f"\n{body}",
        "guard with an else": f"#ifndef PART@_H\n#define PART@_H\n#else\n{body}\n#endif",
        "undoes its guard": guarded("PART@_H", body) + "\n#undef PART@_H",
        "conditional pragma once": f"#ifdef NEVER@\n#pragma once\n#endif\n{body}",
    })
    include = '#include "part@.h"'
    before, after = dice.pick({
        "again before": (include, ""), "again after": ("", include),
        "twice before": (f"{include}\n{include}", ""),
        "again by another name": ("", '#include "./part@.h"'),
    })
    undo = dice.pick({"": "", "guard undone by the header": "#undef PART@_H"})
    return Hazard(opening=include, header=undo, before_includes=before, after_includes=after,
                  files={"~/part@.h": text}, kernel=READ_PART)


def include_cycle(dice: Dice) -> Hazard:
    def protect(name: str, text: str) -> str:
        return f"#pragma once\n{text}" if once else guarded(f"{name}@_H", text)

    once = dice.chance("pragma once")
    files = {
        "~/hen@.h": protect("HEN", '#include "egg@.h"\n#define HEN@'),
        "~/egg@.h": protect("EGG", '#include "hen@.h"\n' + by_macro("HEN@")),
        "~/back@.h": protect("BACK", '#include "common.h"\n' + by_macro("COMMON_DONE@")),
    }
    opening, before = dice.pick({
        "entered at one end": ("hen", ""), "entered at the other": ("egg", ""),
        "entered at both": ("hen", '#include "egg@.h"'),
        "through the shared header": ("back", ""),
        "into the shared header": ("back", '#include "back@.h"'),
    })
    return Hazard(opening=f'#include "{opening}@.h"', header="#define COMMON_DONE@",
                  before_includes=before, files=files, kernel=READ_SEEN)


def include_order(dice: Dice) -> Hazard:
    files = {"~/sets@.h": "#pragma once\n#define MODE@",
             "~/asks@.h": "#pragma once\n" + by_macro("MODE@")}
    sets, asks = '#include "sets@.h"', '#include "asks@.h"'
    opening, before, after = dice.pick({
        "same order": (f"{sets}\n{asks}", f"{sets}\n{asks}", ""),
        "reversed by the source": (f"{sets}\n{asks}", f"{asks}\n{sets}", ""),
        "set before": (asks, sets, ""),
        "set after": (asks, "", sets),
        "defined between": (f"#define MODE@\n{asks}", "", ""),
        "under #if 0": (f"#if 0\n{sets}\n#endif\n{asks}", "", ""),
        "in a comment": (asks, f"/*\n{sets}\n*/", ""),
        "in a continued comment": (asks, f"// \\\n{sets}", ""),
        "by a digraph": (asks, '%:include "sets@.h"', ""),
        "by a macro": (asks, '#define NAME@ "sets@.h"\n#include NAME@', ""),
        "on the device only": (f"#ifdef __HIP_DEVICE_COMPILE__\n{sets}\n#endif\n{asks}", "", ""),
    })
    return Hazard(opening=opening, before_includes=before, after_includes=after, files=files,
                  kernel=READ_SEEN, host="sum += seen@;")


def standard_header_order(dice: Dice) -> Hazard:
    name, macro = dice.pick({
        "cassert": ("cassert", "assert"), "assert.h": ("assert.h", "assert"),
        "climits": ("climits", "INT_MAX"), "cfloat": ("cfloat", "FLT_MAX"),
        "cerrno": ("cerrno", "EDOM"), "stddef.h": ("stddef.h", "offsetof"),
    })
    include = f"#include <{name}>"
    before, opening, after = dice.pick({
        "before": (include, "", ""), "after": ("", "", include), "around": (include, "", include),
        "inside and after": ("", include, include),
        "between others": (f"#include <cstdint>\n{include}\n#include <cstddef>", "", ""),
    })
    undo = f"\n#undef {macro}" if dice.chance("the header removes its macro") else ""
    return Hazard(opening=opening, header=by_macro(macro) + undo, before_includes=before,
                  after_includes=after,
                  kernel=f"{READ_SEEN}\n#ifdef {macro}\nout[@] += 10;\n#endif")


RULES = [guard_set_elsewhere, included_twice, include_cycle, include_order, standard_header_order]
