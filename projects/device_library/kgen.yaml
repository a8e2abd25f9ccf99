# A bitcode library as the product, installed for others to link. Try -D checksum=true.
archs: [gfx908, gfx90a]
options: {wide_copy: true, checksum: false}

targets:
  transfer:
    kind: bitcode
    sources: [src/transfer.hip]
    include_dirs: [include]
    code_object_version: none  # so that it links into a kernel of any version
    when:
      - {if: {wide_copy: true}, sources: [src/wide_copy.hip], defines: [TRANSFER_WIDE_COPY]}
      - {if: {checksum: true}, sources: [src/checksum.hip]}
    output: libtransfer_$(chip).bc
    install: lib
