"""Static initialisers, which must all run, once and in the order of their definitions."""

from hazard import Dice, Hazard


def initialiser(dice: Dice, name: str, number: int) -> str:
    call = f"enrol@({number})"
    return dice.pick({
        "static": f"static int {name} = {call};",
        "inline": f"inline int {name} = {call};",
        "const": f"const int {name} = {call};",
        "object": f"static Entry@ {name}({number});",
        "anonymous namespace": f"namespace {{ Entry@ {name}({number}); }}",
        "init_priority": f"static Entry@ {name} __attribute__((init_priority(300)))({number});",
        "inline member": f"struct {name} {{ static inline int id = {call}; }};",
        "template member": f"template <class T> struct {name} {{ static int id; }};\n"
                           f"template <class T> int {name}<T>::id = {call};\n"
                           f"inline int use_{name}() {{ return {name}<int>::id; }}",
        "variable template": f"template <class T> int {name} = {call};\n"
                             f"inline int use_{name}() {{ return {name}<int>; }}",
        "explicit instantiation": f"template <class T> struct {name} {{ static int id; }};\n"
                                  f"template <class T> int {name}<T>::id = {call};\n"
                                  f"template struct {name}<int>;",
        "thread_local": f"static thread_local int {name} = {call};",
        "constructor function": f"__attribute__((constructor)) static void {name}() {{ {call}; }}",
        "destructor function": f"__attribute__((destructor)) static void {name}() {{ {call}; }}",
        "temporary": f"static const Entry@& {name} = Entry@({number});",
        "local static": f"inline int {name}() {{ static int id = {call}; return id; }}",
        "constant": f"constexpr int {name} = {number};",
    })


def initialiser_order(dice: Dice) -> Hazard:
    registry = "int enrol@(int);\nstruct Entry@ { Entry@(int id) { enrol@(id); } ~Entry@(); };"
    count = dice.pick({"one": 1, "two": 2, "three": 3})
    shared = [initialiser(dice, f"shared@_{number}", number) for number in range(count)]
    return Hazard(header="\n".join([registry, *shared]), source=initialiser(dice, "own@$", 9),
                  needs_host=True)


def emitted_unasked(dice: Dice) -> Hazard:
    header = dice.pick({
        "used function": "__attribute__((used)) static __host__ __device__ void kept@() {}",
        "used inline": "__attribute__((used)) inline __host__ __device__ void kept@() {}",
        "section entry": '__attribute__((used, section("list@"))) static const int kept@ = 2;',
        "weak function": "__attribute__((weak)) __host__ __device__ int kept@() { return 2; }",
        "external function": "__host__ __device__ int kept@() { return 2; }",
        "kernel": "__global__ void kept@(int* to) { *to = 2; }",
        "instantiated kernel": "template <class T> __global__ void kept@(T* to) { *to = 2; }\n"
                               "template __global__ void kept@(int*);",
        "file-scope asm": 'asm(".globl kept@\\n.set kept@, 2");',
        "ident": '#ident "kept@"',
    })
    return Hazard(header=header, needs_per_source=True)


RULES = [initialiser_order] * 2 + [emitted_unasked]
