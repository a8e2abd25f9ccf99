# A runtime's built-in kernels as a C table. Chips that share a generic target share one code object.
archs: [gfx900, gfx906, gfx908, gfx90a, gfx1030]
fold:
  gfx9-generic: [gfx900, gfx906]
  gfx10-3-generic: [gfx103*]

targets:
  builtins:
    kind: code_object
    pipeline: lto
    minimize: true
    std: c23
    code_object_version: 6  # generic targets need it
    sources: [device/*.c]
    output: amdgcn-amd-amdhsa--$(arch).so

  builtin_table: {kind: embed, deps: [builtins]}
