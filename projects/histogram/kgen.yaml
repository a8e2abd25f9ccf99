# A library as it is shipped: versioned, with its headers and a file for pkg-config.
# `consumer/` is a CMake project that finds it once it is installed.
project: histogram
archs: [gfx90a]

options:
  version: 1.2.0
  bins: {default: 256, choices: [64, 128, 256]}
  count_overflow: true

targets:
  config:
    kind: configure
    sources: [include/histogram/config.h.in]
    values: {HISTOGRAM_COUNT_OVERFLOW: $(count_overflow)}
    install: include

  headers:
    kind: files
    sources: [include]
    skip_sources: ["include/**/*.in"]
    public: {include_dirs: [include]}
    install: include

  histogram:
    kind: shared_library
    version: $(version)
    sources: [src/*.hip, src/*.cpp]
    deps: [config, headers]
    flags: [-fvisibility=hidden]
    install: lib

  package:
    kind: configure
    sources: [histogram.pc.in]
    install: lib/pkgconfig

  histogram_info:
    kind: executable
    sources: [consumer/info.c]
    deps: [histogram]
    install: bin
