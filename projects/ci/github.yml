# A GitHub Actions workflow that builds each architecture in a job of its own, then joins them.
# Copy it to .github/workflows/, and name an image that holds kgen, Ninja, jq and the toolchain.
name: Kernels
on: [push, pull_request]
permissions:
  contents: read
defaults:
  run:
    shell: bash

jobs:
  plan:
    runs-on: ubuntu-latest
    container: ${{ vars.KGEN_IMAGE }}
    outputs:
      matrix: ${{ steps.list.outputs.matrix }}
      variants: ${{ steps.list.outputs.variants }}
    steps:
      - uses: actions/checkout@v4
      - id: list
        run: |
          matrix=$(kgen matrix --format github)
          variants=$(jq -c '[.include[].variant] | unique' <<<"$matrix")
          printf 'matrix=%s\nvariants=%s\n' "$matrix" "$variants" >>"$GITHUB_OUTPUT"

  parts:
    needs: plan
    name: ${{ matrix.name }}
    runs-on: ubuntu-latest
    container: ${{ vars.KGEN_IMAGE }}
    strategy:
      matrix: ${{ fromJSON(needs.plan.outputs.matrix) }}
    steps:
      - uses: actions/checkout@v4
      - env:
          KGEN_NAME: ${{ matrix.name }}
          KGEN_ARCH: ${{ matrix.arch }}
          KGEN_VARIANT: ${{ matrix.variant }}
          KGEN_GOALS: ${{ matrix.goals }}
        run: |
          kgen -B "jobs/$KGEN_NAME" --arch "$KGEN_ARCH" --variant "$KGEN_VARIANT"
          xargs ninja -C "jobs/$KGEN_NAME" <<<"$KGEN_GOALS"
      - uses: actions/upload-artifact@v4
        with:
          name: parts=${{ matrix.variant }}=${{ matrix.name }}
          # The join reads the hidden .kgen folder, but not its precompiled headers or links.
          include-hidden-files: true
          path: |
            jobs
            !jobs/*/.kgen/pch
            !jobs/*/.kgen/links
          retention-days: 1

  join:
    needs: [plan, parts]
    runs-on: ubuntu-latest
    container: ${{ vars.KGEN_IMAGE }}
    strategy:
      matrix:
        variant: ${{ fromJSON(needs.plan.outputs.variants) }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: parts=${{ matrix.variant }}=*
          merge-multiple: true
          path: jobs
      - env:
          KGEN_VARIANT: ${{ matrix.variant }}
        run: |
          kgen -B out --variant "$KGEN_VARIANT" --join jobs/*
          ninja -C out
          # An artifact loses the execute bit; an archive keeps it.
          tar -cf kernels.tar --exclude=.kgen out
      - uses: actions/upload-artifact@v4
        with:
          name: kernels=${{ matrix.variant }}
          path: kernels.tar
