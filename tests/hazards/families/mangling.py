"""Unnamed things, whose symbols carry numbers that the compiler counts as it parses."""

from hazard import Dice, Hazard

KERNELS = """\
template <class F> __global__ void apply@(F function, int* to) { *to = function(*to); }
template <class T> __global__ void measure@(T, int* to) { *to = sizeof(T); }"""


def unnamed(dice: Dice, name: str) -> str:
    """Defines `void name(int*)`, which launches a kernel that is named after something unnamed."""
    body = "(int x) { return x + 2; }"
    start = f"void {name}(int* to)"
    launch = f"apply@<<<1, 1>>>([] __device__ {body}, to);"
    measure = f"static inline {start} {{ measure@<<<1, 1>>>({name}_value, to); }}"
    return dice.pick({
        "lambda in an inline function": f"inline {start} {{ {launch} }}",
        "lambda in a static function": f"static inline {start} {{ {launch} }}",
        "lambda in a template": f"template <int N = 0> {start} {{ {launch} }}",
        "two lambdas": f"inline {start} {{ {launch} {launch} }}",
        "lambda after a host lambda": f"inline {start} {{ *to = []{body}(1); {launch} }}",
        "lambda at file scope": f"static auto {name}_value = []{body};\n{measure}",
        "inline lambda": f"inline auto {name}_value = []{body};\n{measure}",
        "lambda in a default argument":
            f"inline void {name}(int* to, int by = []{body}(1)) {{ *to = by; {launch} }}",
        "anonymous struct": f"static struct {{ int a, b; }} {name}_value;\n{measure}",
        "anonymous enum": f"enum {{ {name}_value }};\n{measure}",
        "anonymous namespace":
            f"namespace {{ struct {name}_type {{ int a; }} {name}_value; }}\n{measure}",
        "local class": f"inline {start} {{\n"
                       "  { struct Local { int a; }; measure@<<<1, 1>>>(Local(), to); }\n"
                       "  { struct Local { long a; }; measure@<<<1, 1>>>(Local(), to); } }",
    })


def numbered_names(dice: Dice) -> Hazard:
    header = f"{KERNELS}\n" + unnamed(dice, "shared@")
    call = "shared@(out); " if dice.chance("the header's is called", 0.8) else ""
    return Hazard(header=header, source=unnamed(dice, "own@$"), host=f"{call}own@$(out);",
                  needs_per_source=True)


RULES = [numbered_names]
