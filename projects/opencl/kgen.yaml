# OpenCL 2.0 with the device libraries: a version 4 code object for each file and chip.
archs: [gfx900, gfx906, gfx90a]

targets:
  filters:
    kind: code_object
    per_source: true
    std: CL2.0
    code_object_version: 4
    sources: [box_blur.cl, tone_map.cl]
    output: $(chip)_$(Stem).hsaco
