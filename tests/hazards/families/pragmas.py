"""Pragmas that a header opens, and that the source depends on or closes."""

from hazard import Dice, Hazard, flags

# Shows layout, arithmetic, linkage, sections and function attributes. `#` keeps two apart.
PROBE = """\
struct Layout@#$ { char tag; double wide; short bits : 3; int more : 5; };
int data@#$ = 3, zeroed@#$;
extern const int fixed@#$ = 4;
__device__ int device_data@#$ = sizeof(Layout@#$);
float host_math@#$(float a, float b, float c) { return a * b + c + a / 3 + b + 0.1f * 3; }
__global__ void probe@#$(float* x, int* size) {
  x[0] = x[1] * x[2] + x[3] + x[1] / 3 + x[2];
  *size = sizeof(Layout@#$);
}"""


def spelled(dice: Dice, *pragmas: str) -> str:
    directives = "\n".join(f"#pragma {pragma}" for pragma in pragmas)
    quoted = (pragma.replace('"', '\\"') for pragma in pragmas)
    operators = " ".join(f'_Pragma("{pragma}")' for pragma in quoted)
    return dice.pick({
        "#pragma": directives,
        "continued line": directives.replace("#pragma", "#  pra\\\ngma"),
        "_Pragma": operators,
        "macro": f"#define OPEN@ {operators}\nOPEN@",
        "pasted _Pragma": "#define GLUE@(a, b) a##b\n"
                          + operators.replace("_Pragma", "GLUE@(_Pra, gma)"),
    })


def open_state(dice: Dice) -> Hazard:
    attribute = "clang attribute push(__attribute__(({})), apply_to = function)".format
    opener, closer, must_close = dice.pick({
        "pack push": ("pack(push, 1)", "pack(pop)", False),
        "pack": ("pack(2)", "pack()", False),
        "options align": ("options align=packed", "options align=reset", False),
        "ms_struct": ("ms_struct on", "ms_struct off", False),
        "hidden": ("GCC visibility push(hidden)", "GCC visibility pop", False),
        "protected": ("GCC visibility push(protected)", "GCC visibility pop", False),
        "data section": ('clang section data="data@" bss="bss@"',
                         'clang section data="" bss=""', False),
        "rodata section": ('clang section rodata="rodata@"', 'clang section rodata=""', False),
        "text section": ('clang section text=".text.own@"', 'clang section text=""', False),
        "fp contract": ("clang fp contract(off)", "clang fp contract(fast)", False),
        "STDC FP_CONTRACT": ("STDC FP_CONTRACT OFF", "STDC FP_CONTRACT DEFAULT", False),
        "fp reassociate": ("clang fp reassociate(on)", "clang fp reassociate(off)", False),
        "fp reciprocal": ("clang fp reciprocal(on)", "clang fp reciprocal(off)", False),
        "fp eval_method": ("clang fp eval_method(double)", "clang fp eval_method(source)", False),
        "float_control": ("float_control(precise, off, push)", "float_control(pop)", False),
        "optimize off": ("clang optimize off", "clang optimize on", False),
        "attribute cold": (attribute("cold"), "clang attribute pop", True),
        "attribute annotate": (attribute('annotate("mark")'), "clang attribute pop", True),
        "force_cuda_host_device": ("clang force_cuda_host_device begin",
                                   "clang force_cuda_host_device end", True),
    })
    header = spelled(dice, opener)
    source = PROBE.replace("#", "_first_")
    closers = ("closed by the header", "closed by the source") + (() if must_close else ("open",))
    ending = dice.word(*closers, closers[-1])
    if ending == "closed by the header":
        header += f"\n#pragma {closer}"
    if ending == "closed by the source":
        source += f"\n#pragma {closer}\n" + PROBE.replace("#", "_second_")
    return Hazard(header=header, every_source=source,
                  needs_host=any(word in opener for word in ("section", "visibility")),
                  may_fail="force_cuda" in opener or "eval_method" in opener)


def macro_stack(dice: Dice) -> Hazard:
    first = dice.pick({"was defined": "#define WIDTH@ 1\n", "was undefined": ""})
    header = first + spelled(dice, 'push_macro("WIDTH@")') + "\n#undef WIDTH@\n#define WIDTH@ 2"
    pop = '#pragma pop_macro("WIDTH@")'
    balanced = dice.chance("popped by the header", 0.25)
    return Hazard(header=f"{header}\n{pop}" if balanced else header,
                  source="" if balanced else pop,
                  kernel="#ifdef WIDTH@\nout[@] = WIDTH@;\n#endif")


def symbol_pragma(dice: Dice) -> Hazard:
    declared = 'extern "C" int hook@();'
    defined = 'extern "C" int hook@() { return 6; }'
    pragma, source = dice.pick({
        "redefine_extname": ("redefine_extname hook@ renamed@", declared),
        "redefine_extname of a definition": ("redefine_extname hook@ renamed@",
                                             f"{declared}\n{defined}"),
        "weak": ("weak hook@", declared),
        "weak definition": ("weak hook@", defined),
        "weak alias": ("weak alias@ = hook@", defined),
        "linker comment": ('comment(lib, "m")', declared),
    })
    early = f"{declared}\n" if dice.chance("declared first", 0.25) else ""
    return Hazard(header=early + spelled(dice, pragma), source=source, host="sum += hook@();",
                  needs_host=True, needs_per_source=True, may_fail="alias" in pragma)


def diagnostic_state(dice: Dice) -> Hazard:
    warning, offender = dice.pick({
        "unused variable": ("unused-variable", "int idle;"),
        "shadow": ("shadow", "{ int n = 1; *to = n; }"),
        "sign compare": ("sign-compare", "*to = n < (unsigned)*to;"),
    })
    tool = dice.word("GCC", "clang")
    level = dice.word("ignored", "ignored", "warning", "error")
    setting = f'{tool} diagnostic {level} "-W{warning}"'
    push, pop = f"{tool} diagnostic push", f"{tool} diagnostic pop"
    pragmas, first_line = dice.pick({
        "left set": ([setting], ""),
        "left pushed": ([push, setting], ""),
        "popped by the source": ([push, setting], f"#pragma {pop}\n"),
        "pushed twice": ([push, setting, push], f"#pragma {pop}\n"),
        "popped by the header": ([push, setting, pop], ""),
    })
    flag = dice.word(f"-W{warning}", f"-Werror={warning}", f"-Wno-{warning}")
    return Hazard(
        header=spelled(dice, *pragmas), target_settings=flags(flag),
        source=f"{first_line}__global__ void warns@$(int* to, int n) {{ *to += n; {offender} }}",
        may_fail="error" in flag + level,
    )


def name_pragma(dice: Dice) -> Hazard:
    pragma, source = dice.pick({
        "poison": ("GCC poison banned@", "enum { banned@ };"),
        "deprecated macro": ("clang deprecated(LIMIT@)", "enum { limit@ = LIMIT@ };"),
        "final macro": ("clang final(LIMIT@)", "#undef LIMIT@"),
        "restrict_expansion": ("clang restrict_expansion(LIMIT@)", "enum { limit@ = LIMIT@ };"),
        "message": ('message("from the header")', ""),
        "warning": ('GCC warning "from the header"', ""),
        "system_header": ("GCC system_header", "enum { limit@ = LIMIT@ };"),
    })
    return Hazard(header="#define LIMIT@ 8\n" + spelled(dice, pragma),
                  source=source if dice.chance("provoked", 0.7) else "",
                  may_fail="poison" in pragma)


RULES = [open_state] * 5 + [diagnostic_state] * 2 + [macro_stack, symbol_pragma, name_pragma]
