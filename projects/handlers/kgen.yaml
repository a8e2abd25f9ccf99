# Assembly handlers as raw instructions in a C++ header. A driver needs one for each generation,
# so the target's architectures are fixed, whatever --arch says.
archs: [gfx90a]
arch_names: {gfx900: "9", gfx1030: "10"}

targets:
  handlers:
    kind: code_object
    per_source: true
    archs: [gfx900, gfx1030]
    sources: [skip_trap.s, halt_wave.S]
    section: .text
    output: $(stem)_$(arch_name).bin

  handler_code: {kind: embed, deps: [handlers], header_only: true, namespace: driver}
