"""Errors that clang holds back until it knows that a function is compiled for the wrong side."""

from hazard import Dice, Hazard

BOTH = "__host__ __device__"
HELPERS = """\
inline int on_host@() { return 1; }
inline __device__ int on_device@() { return 2; }
inline int host_variable@;
inline __device__ int device_variable@;
struct HostObject@ { HostObject@() {} ~HostObject@() {} };
"""


def wrong_side(dice: Dice) -> Hazard:
    statement, fails_on_host = dice.pick({
        "host call": ("x += on_host@();", False),
        "host address": ("int (*f)() = on_host@; x += f != nullptr;", False),
        "host variable": ("x += host_variable@;", False),
        "host object": ("x += (HostObject@(), 1);", False),
        "throw": ("if (x > 99) throw 1;", False),
        "try": ("try { ++x; } catch (...) {}", False),
        "host asm constraint": ('asm("" : "+a"(x) : "S"(x));', False),
        "variable-length array": ("int row[x]; row[0] = 1; x += row[0];", False),
        "device call": ("x += on_device@();", True),
        "device variable": ("x += device_variable@;", True),
        "device asm constraint": ('asm("" : "+s"(x));', True),
        "device builtin": ("x += __builtin_amdgcn_workitem_id_x();", True),
        "nothing wrong": ("++x;", False),
    })
    body = f"{{ if (x) {{ {statement} }} return x; }}"
    function = f"inline {BOTH} int risky@(int x) {body}"
    effect = f"{{ {statement} }}"
    holder, call = dice.pick({
        "inline function": (function, "risky@(n)"),
        "static function": (f"static {function}", "risky@(n)"),
        "two calls deep": (f"{function}\ninline {BOTH} int outer@(int x) {{ return risky@(x); }}",
                           "outer@(n)"),
        "method": (f"struct Risky@ {{ {BOTH} int run(int x) {body} }};", "Risky@().run(n)"),
        "virtual method": (f"struct Risky@ {{ virtual {BOTH} int run(int x) {body} }};",
                           "Risky@().run(n)"),
        "constructor": (f"struct Risky@ {{ int x; {BOTH} Risky@(int y) : x(y) {effect} }};",
                        "Risky@(n).x"),
        "destructor": (f"struct Risky@ {{ int x; {BOTH} ~Risky@() {effect} }};", "Risky@{n}.x"),
        "member's constructor": (
            f"struct Part@ {{ int x = 1; {BOTH} Part@() {effect} }};\n"
            "struct Risky@ { Part@ part; };", "Risky@().part.x"),
        "constexpr function": (f"constexpr int risky@(int x) {body}", "risky@(n)"),
        "template": (f"template <class T> {BOTH} int risky@(T x) {body}", "risky@(n)"),
        "template that the header instantiates": (
            f"template <class T> {BOTH} int risky@(T x) {body}\n"
            f"inline {BOTH} int outer@(int x) {{ return risky@(x); }}", "outer@(n)"),
        "lambda": (f"inline {BOTH} int risky@(int y) {{ return [](int x) {body}(y); }}",
                   "risky@(n)"),
        "returned lambda": (f"inline {BOTH} auto risky@() {{ return [](int x) {body}; }}",
                            "risky@()(n)"),
    })
    reach = dice.word("wrong side", "wrong side", "right side", "unevaluated", "not reached")
    if reach == "unevaluated":
        call = f"(int)sizeof({call})"
    on_host = fails_on_host != (reach == "right side")
    is_used = reach != "not reached"
    return Hazard(header=HELPERS + holder, needs_host=fails_on_host, may_fail=True,
                  kernel=f"out[@] = {call};" if is_used and not on_host else "",
                  host=f"sum += {call};" if is_used and on_host else "")


def failing_instantiation(dice: Dice) -> Hazard:
    statement = dice.pick({
        "static_assert": 'static_assert(sizeof(T) == 1, "too wide");',
        "missing member": "x.missing();",
        "deprecated call": "old@(x);",
        "narrowing": "char narrow = 300 + sizeof(T); x += narrow;",
    })
    header = (f"[[deprecated]] inline {BOTH} void old@(int) {{}}\n"
              f"template <class T> {BOTH} int check@(T x) {{ {statement} return x; }}")
    if dice.chance("asked for by the header"):
        header += f"\ninline {BOTH} int outer@(int x) {{ return check@(x); }}"
    rescue = f"template <> inline {BOTH} int check@(int) {{ return 0; }}"
    rescued = "outer@" not in header and dice.chance("specialised by the source")
    return Hazard(header=header, source=rescue if rescued else "", may_fail=True,
                  kernel="out[@] = check@(n);" if dice.chance("reached") else "")


RULES = [wrong_side] * 5 + [failing_instantiation]
