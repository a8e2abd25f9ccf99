# The device half of the program in CMakeLists.txt.
archs: [gfx90a, gfx1030]

targets:
  scale: {kind: code_object, sources: [scale.c]}
  kernels: {kind: embed, deps: [scale]}
