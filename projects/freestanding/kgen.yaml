# Freestanding C23, linked with LTO and minimised: every kernel stays and unused functions go.
archs: [gfx906, gfx90a, gfx1030]

targets:
  blit:
    kind: code_object
    pipeline: lto
    minimize: true
    std: c23
    sources: [fill.c, copy.c, grid.c]
