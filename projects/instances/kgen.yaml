# One template, compiled once for each type and block size that is worth shipping.
archs: [gfx90a, gfx1030]

targets:
  sum_$(T)_$(N):
    kind: code_object
    matrix: {T: [float, double, int], N: [64, 256], exclude: [{T: double, N: 256}]}
    sources: [block_sum.hip]
    defines: [ELEMENT=$(T), BLOCK_SIZE=$(N)]
