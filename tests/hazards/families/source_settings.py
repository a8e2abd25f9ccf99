"""Settings that differ between sources which share a header."""

from hazard import Dice, Hazard, Settings, by_macro, flags, guarded


def own_define(dice: Dice) -> Hazard:
    glue = "#define GLUE@(a, b) a##b\n"
    header = dice.pick({
        "unseen": "constexpr int seen@ = 1;",
        "in a comment": "// TILE@_SIZE\nconstexpr int seen@ = 1;",
        "by #ifdef": by_macro("TILE@_SIZE", "TILE@_SIZE"),
        "by a continued name": by_macro("TILE@_\\\nSIZE"),
        "pasted in #if": f"{glue}#if GLUE@(TILE@, _SIZE) == 8\nconstexpr int seen@ = 2;\n"
                         "#else\nconstexpr int seen@ = 1;\n#endif",
        "pasted in a string": f"{glue}#define QUOTE@(a) #a\n#define TEXT@(a) QUOTE@(a)\n"
                              "constexpr int seen@ = sizeof(TEXT@(GLUE@(TILE@, _SIZE)));",
        "in a nested header": '#include "tile@.h"',
        "given a default": "#ifndef TILE@_SIZE\n#define TILE@_SIZE 2\n#endif\n"
                           "constexpr int seen@ = TILE@_SIZE;",
        "removed": "#undef TILE@_SIZE\nconstexpr int seen@ = 1;",
        "redefined": "#define TILE@_SIZE 2\nconstexpr int seen@ = 1;",
    })
    user = dice.pick({
        "defines": Settings(defines=["TILE@_SIZE=8"]), "-D": flags("-D", "TILE@_SIZE=8"),
        "--define-macro": flags("--define-macro=TILE@_SIZE=8"),
        "-Wp,-D": flags("-Wp,-DTILE@_SIZE=8"),
        "-D then -U": flags("-DTILE@_SIZE=8", "-UTILE@_SIZE"),
    })
    other = dice.pick({"": Settings(), "others differ": Settings(defines=["TILE@_SIZE=16"])})
    return Hazard(header=header, files={"~/tile@.h": by_macro("TILE@_SIZE", "TILE@_SIZE")},
                  kernel="out[@] = seen@;\n#ifdef TILE@_SIZE\nout[@] += TILE@_SIZE;\n#endif",
                  user_settings=user, other_settings=other)


def renaming_define(dice: Dice) -> Hazard:
    define = dice.word("Word@=short", "narrow@=wide@", "unrelated@=1")
    return Hazard(
        header="namespace kinds@ { struct narrow@ { char c; }; }\n"
               "#ifndef Word@\nusing Word@ = long;\n#endif\nstruct Pair@ { Word@ a, b; };",
        source="__global__ void named@$(kinds@::narrow@* to) { to->c = sizeof(Pair@); }",
        user_settings=Settings(defines=[define]),
    )


def own_folder(dice: Dice) -> Hazard:
    include = '#include "tuning@.h"'
    opening, header, after = dice.pick({
        "opens the header": (include, "", ""), "deep in the header": ("", include, ""),
        "named by a macro": ("", '#define NAME@ "tuning@.h"\n#include NAME@', ""),
        "seen by the source alone": ("", "", include),
    })
    files = {f"{folder}@/tuning@.h": guarded("TUNING@_H", f"#define TUNING@ {value}")
             for folder, value in (("mine", 1), ("usual", 2))}
    usual = flags("-isystem", "usual@")
    target, other = dice.pick({"shadows the target's": (usual, Settings()),
                               "one for each": (Settings(), Settings(include_dirs=["usual@"]))})
    return Hazard(opening=opening, header=header, after_includes=after, files=files,
                  kernel="out[@] = TUNING@;", target_settings=target, other_settings=other,
                  user_settings=Settings(include_dirs=["mine@"]))


def own_flag(dice: Dice) -> Hazard:
    flag = dice.word("-funsigned-char", "-fshort-enums", "-fwrapv", "-fno-rtti", "-fpack-struct=2",
                     "-fvisibility=hidden", "-fno-strict-aliasing", "-pthread", "-O1", "-g",
                     "-fno-threadsafe-statics", "-ftrivial-auto-var-init=pattern", "-fno-builtin")
    header = ("enum Colour@ { red@ };\nstruct Mixed@ { char c; long l; Colour@ colour; };\n"
              + by_macro("_REENTRANT") + "\ninline __host__ __device__ int traits@(int n) {\n"
              "  return seen@ + (char)n + (int)sizeof(Mixed@) + (n + 1 > n); }")
    shared = dice.chance("for every source", 0.4)
    return Hazard(header=header, kernel="out[@] = traits@(n);", host="sum += traits@(n);",
                  target_settings=flags(flag) if shared else Settings(),
                  user_settings=Settings() if shared else flags(flag), needs_per_source=True)


RULES = [own_define] * 3 + [renaming_define, own_folder, own_flag]
