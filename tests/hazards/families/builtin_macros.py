"""Values that depend on which file is being compiled, and on how far the compiler has come."""

from hazard import Dice, Hazard

# A hash, so that a name of the same length still shows.
DIGEST = ("constexpr int digest@(const char* text) {\n"
          "  return *text ? (digest@(text + 1) * 31 + *text) % 65521 : 0; }\n")


def builtin_value(dice: Dice) -> Hazard:
    value = dice.pick({
        "__COUNTER__": "__COUNTER__ * 10 + __COUNTER__",
        "pasted __COUNTER__": "GLUE@(__COUN, TER__)",
        "__BASE_FILE__": "digest@(__BASE_FILE__)",
        "pasted __BASE_FILE__": "digest@(GLUE@(__BASE, _FILE__))",
        "__INCLUDE_LEVEL__": "__INCLUDE_LEVEL__",
        "pasted __INCLUDE_LEVEL__": "GLUE@(__INCLUDE, _LEVEL__)",
        "__FILE__": "digest@(__FILE__)",
        "__FILE_NAME__": "digest@(__FILE_NAME__)",
        "__builtin_FILE": "digest@(__builtin_FILE())",
        "__LINE__": "__LINE__ + __builtin_LINE() + __builtin_COLUMN()",
    })
    definition, use = dice.pick({
        "constant": (f"constexpr int place@ = {value};", "place@"),
        "inline function": (f"static inline __host__ __device__ int place@() {{ return {value}; }}",
                            "place@()"),
        "template": (f"template <int N> constexpr int place@ = N + {value};", "place@<1>"),
        "default argument": (f"constexpr int place@(int at = {value}) {{ return at; }}",
                             "place@()"),
        "macro": (f"#define PLACE@ ({value})", "PLACE@"),
    })
    line = '#line 500 "renamed@.h"\n' if dice.chance("after #line", 0.15) else ""
    return Hazard(header=f"#define GLUE@(a, b) a##b\n{DIGEST}{line}{definition}",
                  kernel=f"out[@] = {use} + 100 * __COUNTER__;", host=f"sum += {use};")


def builtin_condition(dice: Dice) -> Hazard:
    condition = dice.word("__INCLUDE_LEVEL__ == 1", "__INCLUDE_LEVEL__ > 2", "__COUNTER__ == 0",
                          "defined(__OPTIMIZE__)", "defined(__PIC__)", "defined(__gfx90a__)")
    return Hazard(header=f"#if {condition}\n#define HOLDS@ 1\n#else\n#define HOLDS@ 2\n#endif",
                  kernel="out[@] = HOLDS@;", host="sum += HOLDS@;")


def name_in_data(dice: Dice) -> Hazard:
    name = dice.word("__FILE__", "__BASE_FILE__", "__builtin_FILE()", "__PRETTY_FUNCTION__")
    return Hazard(
        header=f"template <class T> __host__ __device__ const char* name@(T) {{ return {name}; }}\n"
               "static inline __host__ __device__ const char* where@() { return name@([] {}); }",
        kernel="out[@] = where@()[n];", host="sum += where@()[n];",
    )


RULES = [builtin_value] * 4 + [builtin_condition, name_in_data]
