# A program whose kernel calls a device function in a static library. Linking needs the HIP runtime.
archs: [gfx906, gfx90a]

targets:
  collatz:
    kind: static_library
    rdc: true
    sources: [collatz/collatz.hip]
    public: {include_dirs: [collatz]}

  count_steps: {kind: executable, rdc: true, sources: [main.hip], deps: [collatz]}
