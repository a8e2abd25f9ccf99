"""Device symbols that live only because host code in a header names them."""

from hazard import Dice, Hazard


def host_used_variable(dice: Dice) -> Hazard:
    space = dice.word("__device__", "__constant__", "__managed__")
    variable = f"{space} int cell@" + dice.pick({"zeroed": ";", "initialised": " = 7;"})
    definition, name = dice.pick({
        "static": (f"static {variable}", "cell@"),
        "inline": (f"inline {variable}", "cell@"),
        "external": (variable, "cell@"),
        "template": (f"template <class T> {variable}", "cell@<char>"),
        "static template": (f"template <int N> static {variable}", "cell@<3>"),
        "namespaced": (f"namespace deep@ {{ static {variable} }}", "deep@::cell@"),
        "anonymous namespace": (f"namespace {{ {variable} }}", "cell@"),
    })
    upload = f"(int)hipMemcpyToSymbol((const void*)&{name}, from, sizeof(int))"
    body = f"{{ return {upload}; }}"
    user, call = dice.pick({
        "inline function": (f"inline int set@(int* from) {body}", "set@(out)"),
        "static function": (f"static inline int set@(int* from) {body}", "set@(out)"),
        "function template": (f"template <class T> int set@(T* from) {body}", "set@(out)"),
        "template that the header instantiates": (
            f"template <class T> int put@(T* from) {body}\n"
            "inline int set@(int* from) { return put@(from); }", "set@(out)"),
        "method": (f"struct Setter@ {{ int set(int* from) {body} }};", "Setter@().set(out)"),
        "constructor": (
            f"struct Setter@ {{ int status; Setter@(int* from) : status({upload}) {{}} }};",
            "Setter@(out).status"),
        "lambda": (f"inline auto setter@() {{ return [](int* from) {body}; }}", "setter@()(out)"),
        "default argument": (
            f"inline int set@(const void* to = &{name}) {{ return to != nullptr; }}", "set@()"),
    })
    in_source = dice.chance("named in the source", 0.15)
    return Hazard(
        header=definition if in_source else f"{definition}\n{user}",
        source=user if in_source else "",
        kernel=f"out[@] = {name};" if dice.chance("read by the kernel", 0.8) else "",
        host=f"sum += {call};" if dice.chance("called", 0.8) else "",
        needs_per_source=True,
    )


def host_used_kernel(dice: Dice) -> Hazard:
    body = "(int* to) { *to = 5; }"
    definition, name = dice.pick({
        "static": (f"static __global__ void fill@{body}", "fill@"),
        "template": (f"template <int N> __global__ void fill@{body}", "fill@<2>"),
        "anonymous namespace": (f"namespace {{ __global__ void fill@{body} }}", "fill@"),
    })
    use = dice.pick({
        "launched": f"{name}<<<1, 1>>>(to); return 0;",
        "address taken": f"void (*entry)(int*) = {name}; return (void*)entry == to;",
    })
    return Hazard(
        header=f"{definition}\ninline int start@(int* to) {{ {use} }}",
        host="sum += start@(out);" if dice.chance("called", 0.7) else "",
        needs_per_source=True,
    )


def device_only_variable(dice: Dice) -> Hazard:
    header = dice.pick({
        "constexpr table": "constexpr int table@[] = {3, 1, 4, 1};\n"
                           "inline __device__ int get@(int i) { return table@[i & 3]; }",
        "const table": "static const __constant__ int table@[] = {3, 1, 4, 1};\n"
                       "inline __device__ int get@(int i) { return table@[i & 3]; }",
        "local static": "inline __device__ int get@(int i) { static int n; return n += i; }",
        "shared": "inline __device__ int get@(int i) {\n"
                  "  __shared__ int tile[8]; tile[i & 7] = i; return tile[2]; }",
        "used": "static __device__ __attribute__((used)) int kept@ = 9;\n"
                "inline __device__ int get@(int i) { return i; }",
        "function pointer": "inline __device__ int twice@(int i) { return 2 * i; }\n"
                            "static __device__ int (*get@)(int) = twice@;",
    })
    return Hazard(header=header, kernel="out[@] = get@(n);" if dice.chance("read", 0.8) else "")


RULES = [host_used_variable] * 4 + [host_used_kernel, device_only_variable]
