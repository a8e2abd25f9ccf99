"""Declarations after a header that change what its templates and inline functions mean."""

from hazard import Dice, Hazard

BOTH = "__host__ __device__"


def late_candidate(dice: Dice) -> Hazard:
    general = f"template <class T> {BOTH} int rank(T) {{ return 1; }}"
    traits = "template <class T> struct Traits { static constexpr int rank = 1; };"
    early, expression, late = dice.pick({
        "overload": (general, "rank(item)", f"inline {BOTH} int rank(Item) {{ return 2; }}"),
        "device overload": (general, "rank(item)",
                            "inline __device__ int rank(Item) { return 2; }"),
        "function specialisation": (
            general, "rank(item)", f"template <> inline {BOTH} int rank(Item) {{ return 2; }}"),
        "class specialisation": (
            traits, "Traits<T>::rank",
            "template <> struct Traits<Item> { static constexpr int rank = 2; };"),
        "partial specialisation": (
            traits, "Traits<T*>::rank",
            "template <class T> struct Traits<T*> { static constexpr int rank = 2; };"),
        "variable specialisation": (
            "template <class T> constexpr int rank = 1;", "rank<T>",
            "template <> constexpr int rank<Item> = 2;"),
        "operator": (
            f"template <class T> {BOTH} int operator-(T) {{ return 1; }}", "-item",
            f"inline {BOTH} int operator-(Item) {{ return 2; }}"),
        "completed type": (
            f"template <class T> {BOTH} auto size(int) -> decltype(int(sizeof(typename T::Part)))\n"
            "{ return 2; }\n"
            f"template <class T> {BOTH} int size(long) {{ return 1; }}", "size<T>(0)",
            "struct Item::Part { int member; };"),
    })
    generic = f"template <class T> {BOTH} int ask(T item) {{ (void)item; return {expression}; }}"
    entry, call = dice.pick({
        "inline function": (f"inline {BOTH} int entry() {{ return ask(Item()); }}", "entry()"),
        "method": (f"struct Asker {{ {BOTH} int entry() {{ return ask(Item()); }} }};",
                   "Asker().entry()"),
        "first asked by the source": ("", "ask(late@::Item())"),
    })
    scope = "namespace late@ {{\n{}\n}}".format
    return Hazard(
        header=scope(f"struct Item {{ struct Part; }};\n{early}\n{generic}\n{entry}"),
        source=scope(late) if dice.chance("declared", 0.85) else "",
        kernel=f"out[@] = late@::{call};",
        host="" if "inline __device__" in late else f"sum += late@::{call};",
        needs_per_source=True,
    )


def late_definition(dice: Dice) -> Hazard:
    step = f"template <class T> {BOTH} T step@(T x)"
    entry = f"inline {BOTH} int entry@(int x) {{ return step@(x); }}"
    header, source = dice.pick({
        "template body": (f"{step};", f"{step} {{ return x + 3; }}"),
        "static function": (f"static {BOTH} int step@(int);",
                            f"static {BOTH} int step@(int x) {{ return x + 3; }}"),
        "explicit instantiation": (f"{step} {{ return x + 3; }}",
                                   f"template {BOTH} int step@<int>(int);"),
        "extern template": (
            f"{step} {{ return x + 3; }}\nextern template {BOTH} int step@<int>(int);",
            f"template {BOTH} int step@<int>(int);"),
        "attribute": (f"inline {BOTH} int step@(int);",
                      f"inline {BOTH} __attribute__((noinline)) int step@(int x) {{ return -x; }}"),
        "default argument": (f"inline {BOTH} int step@(int x) {{ return x + 3; }}",
                             f"inline {BOTH} int step@(int = 4);"),
    })
    return Hazard(header=f"{header}\n{entry}", every_source=source, kernel="out[@] = entry@(n);",
                  host="sum += entry@(n);", needs_per_source=True)


def late_key_function(dice: Dice) -> Hazard:
    specifier = dice.word("", "inline")
    return Hazard(
        header="struct Shape@ { virtual int sides(); virtual ~Shape@() {} };\n"
               "inline Shape@* make@() { return new Shape@; }",
        every_source=f"{specifier} int Shape@::sides() {{ return 4; }}",
        host="sum += make@()->sides();", needs_host=True, needs_per_source=True,
    )


RULES = [late_candidate] * 5 + [late_definition] * 2 + [late_key_function]
