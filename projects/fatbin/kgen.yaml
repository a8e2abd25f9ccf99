# One HIP source three ways: a host object for every architecture, one for each, and a bare bundle.
archs: [gfx900, gfx906, gfx90a, gfx1030]

targets:
  saxpy: {kind: host_object, sources: [saxpy.hip]}
  saxpy_single: {kind: host_object, per_arch: true, sources: [saxpy.hip]}
  saxpy_module: {kind: bundle, sources: [saxpy.hip]}
