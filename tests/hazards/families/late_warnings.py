"""Warnings about a header that clang gives only at the end of the source."""

from hazard import Dice, Hazard, flags


def end_of_file_warning(dice: Dice) -> Hazard:
    box = "class Box@ { int secret = 0; public: int get()"
    warning, header, source = dice.pick({
        "private field": ("unused-private-field", f"{box} {{ return 1; }} }};", ""),
        "private field that is read": (
            "unused-private-field", f"{box} {{ return secret; }} }};", ""),
        "private field, method in the source": (
            "unused-private-field", f"{box}; }};", "inline int Box@::get() { return 1; }"),
        "private field that the source reads": (
            "unused-private-field", f"{box}; }};", "inline int Box@::get() { return secret; }"),
        "private field, friend in the source": (
            "unused-private-field", f"{box} {{ return 1; }} friend int peek@(Box@); }};",
            "inline int peek@(Box@) { return 1; }"),
        "function": ("unused-function", "static int idle@() { return 1; }", ""),
        "device function": ("unused-function", "static __device__ int idle@() { return 1; }", ""),
        "function that the source calls": (
            "unused-function", "static int idle@() { return 1; }",
            "int busy@$() { return idle@(); }"),
        "unneeded function": (
            "unneeded-internal-declaration", "static int idle@() { return 1; }",
            "decltype(idle@()) typed@$;"),
        "member function": (
            "unused-member-function", "namespace { struct Idle@ { void never() {} }; }", ""),
        "template": ("unused-template", "template <class T> static void idle@(T) {}", ""),
        "variable": ("unused-variable", "static int idle@;", ""),
        "constant": ("unused-const-variable", "const int idle@ = 1;", ""),
        "local typedef": ("unused-local-typedef", "inline void idle@() { typedef int Idle; }", ""),
        "macro": ("unused-macros", "#define IDLE@ 1", "#define ALSO_IDLE@ 1"),
        "undefined inline": (
            "undefined-inline", "inline int later@();\ninline int now@() { return later@(); }",
            ""),
        "inline that the source defines": (
            "undefined-inline", "inline int later@();\ninline int now@() { return later@(); }",
            "inline int later@() { return 1; }"),
        "undefined internal": (
            "undefined-internal", "static int later@();\ninline int now@() { return later@(); }",
            ""),
        "undefined template": (
            "undefined-func-template",
            "template <class T> int later@(T);\ninline int now@() { return later@(1); }", ""),
        "mismatched delete": (
            "mismatched-new-delete",
            "struct Owner@ { int* data; Owner@(); ~Owner@() { delete data; } };",
            "inline Owner@::Owner@() : data(new int[2]) {}"),
        "constructor cycle": (
            "delegating-ctor-cycles", "struct Loop@ { Loop@(int); Loop@() : Loop@(1) {} };",
            "inline Loop@::Loop@(int) : Loop@() {}"),
        "weak vtable": ("weak-vtables", "struct Base@ { virtual ~Base@() {} };", "Base@ base@$;"),
        "#warning": ("#warnings", "#warning from the header", ""),
    })
    options: list[str] = dice.pick({
        "by name": [f"-W{warning}"], "-Wall": ["-Wall"], "-Wextra": ["-Wall", "-Wextra"],
        "-Werror": ["-Wall", f"-W{warning}", "-Werror"], "-Werror=": [f"-Werror={warning}"],
        "-Wno-error=": ["-Werror", f"-W{warning}", f"-Wno-error={warning}"], "no flag": [],
    })
    return Hazard(header=header, source=source, target_settings=flags(*options),
                  may_fail=any("error" in option for option in options) or "cycles" in warning)


RULES = [end_of_file_warning]
