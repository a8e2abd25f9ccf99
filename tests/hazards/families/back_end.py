"""What the optimiser and the code generator report, and the flags that steer them."""

from hazard import Dice, Hazard, flags


def in_header_or_source(dice: Dice, text: str) -> tuple[str, str]:
    return dice.pick({"in the header": (text, ""), "in the source": ("", text)})


def failed_loop_hint(dice: Dice) -> Hazard:
    hint = dice.word("clang loop unroll(full)", "unroll", "clang loop vectorize(enable)",
                     "clang loop distribute(enable)", "nounroll")
    loop = ("inline __device__ void sweep@(float* x, int n) {\n"
            f"#pragma {hint}\n"
            "  for (int i = 0; i < n; ++i) { x[i] *= 2; __builtin_amdgcn_s_barrier(); } }")
    level = dice.word("", "", "ignored", "error", "warning")
    pragma = f'#pragma clang diagnostic {level} "-Wpass-failed"\n' if level else ""
    header, source = in_header_or_source(dice, pragma + loop)
    options = dice.word("", "", "-Werror", "-Wno-pass-failed", "-Werror=pass-failed", "-w")
    return Hazard(header=header, source=source, kernel="sweep@(real, n);",
                  target_settings=flags(*options.split()), may_fail="error" in level + options)


def forbidden_call(dice: Dice) -> Hazard:
    level = dice.word("warning", "warning", "error")
    side = dice.word("__device__", "__host__")
    condition = dice.pick({"reached": "x > 3", "optimised away": "(x & 1) > 3"})
    header, source = in_header_or_source(
        dice,
        f'static {side} __attribute__((noinline, {level}("do not call"))) void banned@(int* to)\n'
        "{ *to = 1; }\n"
        f"static inline {side} void guard@(int* to, int x) {{ if ({condition}) banned@(to); }}")
    call = "guard@(out, n);"
    options = dice.word("", "", "-Werror", "-Wno-attribute-warning")
    return Hazard(header=header, source=source, kernel=call if side == "__device__" else "",
                  host=call if side == "__host__" else "", needs_host=side == "__host__",
                  target_settings=flags(*options.split()), may_fail="error" in level + options)


def bad_assembly(dice: Dice) -> Hazard:
    statement = dice.pick({
        "unknown instruction": 'asm volatile("v_nonsense v0");',
        "bad second line": 'asm volatile("s_nop 0\\n"\n"s_nop 0, 1, 2");',
        "assembler warning": 'asm volatile(".warning \\"mind this\\"");',
        "assembler error": 'asm volatile(".error \\"stop\\"");',
        "not a constant": 'asm volatile("s_nop %0" : : "n"(x));',
        "reserved register": 'asm volatile("" : : : "s32", "m0");',
    })
    header, source = in_header_or_source(
        dice, f"inline __device__ void assemble@(int x) {{ (void)x; {statement} }}")
    return Hazard(header=header, source=source, may_fail=True,
                  kernel="assemble@(n);" if dice.chance("reached", 0.8) else "")


def exceeded_resource(dice: Dice) -> Hazard:
    attribute, body, options = dice.pick({
        "stack frame": ("", "volatile int big[300]; big[n] = 1; *to = big[1];",
                        "-Wframe-larger-than=64"),
        "local memory": ("", "__shared__ volatile int big[20000]; big[n] = 1; *to = big[1];", ""),
        "occupancy": ("__attribute__((amdgpu_waves_per_eu(8, 8)))",
                      'asm volatile("" : : : "v200"); *to = n;', ""),
        "remarks": ("", "*to = n;", "-Rpass-analysis=kernel-resource-usage"),
    })
    kernel = f"__global__ {attribute} void greedy@$(int* to, int n) {{ {body} }}"
    return Hazard(source=kernel, target_settings=flags(*options.split()), may_fail="20000" in body)


def inline_assembly(dice: Dice) -> Hazard:
    statement = dice.pick({
        "vector": 'asm("v_mov_b32 %0, %1" : "=v"(x) : "v"(x));',
        "barrier": 'asm volatile("s_nop 1" : : : "memory");',
        "unique label": 'asm volatile("s_branch .Lskip%=\\n.Lskip%=:" : :);',
        "immediate": 'asm volatile("s_nop %0" : : "n"(2));',
    })
    header, source = in_header_or_source(
        dice, f"inline __device__ int assemble@(int x) {{ {statement} return x; }}")
    return Hazard(header=header, source=source, kernel="out[@] = assemble@(n);")


def arithmetic(dice: Dice, *options: str) -> Hazard:
    text = ("inline __device__ float blend@(float* x, int n) {\n"
            "  float product = x[1] * x[2], total = product + x[3] + x[4] / x[5];\n"
            "  for (int i = 0; i < n; ++i) total += x[i] * x[i + 1] + __builtin_sqrtf(x[i]);\n"
            "  return total != total ? 0 : total + 0.0f; }")
    kernel = "real[@] = blend@(real, n);"
    # The device libraries are compiled without the flag, so only the back end can apply it.
    uses_library = dice.chance("with a library function", 0.6)
    if uses_library:
        text += '\nextern "C" __device__ __attribute__((const)) double __ocml_sin_f64(double);'
        kernel += " real[@ + 8] = (float)__ocml_sin_f64(real[9]);"
    header, source = in_header_or_source(dice, text)
    return Hazard(header=header, source=source, kernel=kernel, target_settings=flags(*options),
                  needs_device_libs=uses_library)


def math_flags(dice: Dice) -> Hazard:
    return arithmetic(dice, *dice.word(
        "-ffast-math", "-ffast-math -fno-fast-math", "-ffast-math -ffp-contract=off",
        "-ffast-math -fno-finite-math-only", "-ffp-contract=fast", "-ffp-contract=on",
        "-ffp-contract=off", "-ffinite-math-only", "-funsafe-math-optimizations",
        "-fno-signed-zeros", "-freciprocal-math", "-fno-math-errno", "-fapprox-func",
        "-fgpu-flush-denormals-to-zero", "-fno-hip-fp32-correctly-rounded-divide-sqrt",
    ).split())


def optimiser_flags(dice: Dice) -> Hazard:
    return arithmetic(dice, *dice.word(
        "-funroll-loops", "-fno-unroll-loops", "-fno-slp-vectorize", "-fno-vectorize",
        "-fno-inline", "-ffunction-sections", "-fdata-sections", "-mcumode", "-mwavefrontsize64",
        "-munsafe-fp-atomics", "-fno-offload-uniform-block", "--gpu-max-threads-per-block=128",
        "-mllvm -unroll-threshold=900", "-mllvm -amdgpu-early-inline-all=true",
    ).split())


DIAGNOSTIC_RULES = [failed_loop_hint] * 2 + [forbidden_call, bad_assembly, exceeded_resource]
CODE_RULES = [math_flags] * 3 + [optimiser_flags, inline_assembly]
