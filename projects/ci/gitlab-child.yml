# The pipeline that gitlab.yml starts, after the .kgen-jobs and .kgen-variants of `kgen matrix`.
stages: [parts, join]
default:
  image: $KGEN_IMAGE

parts:
  extends: .kgen-jobs
  stage: parts
  script:
    - kgen -B "jobs/variant-$KGEN_VARIANT/$KGEN_NAME" --arch "$KGEN_ARCH" --variant "$KGEN_VARIANT"
    - ninja -C "jobs/variant-$KGEN_VARIANT/$KGEN_NAME" $KGEN_GOALS
  artifacts:
    paths: [jobs]
    exclude: ["jobs/*/*/.kgen/pch/**/*"]
    expire_in: 1 day

join:
  extends: .kgen-variants
  stage: join
  script:
    - kgen -B out --variant "$KGEN_VARIANT" --join "jobs/variant-$KGEN_VARIANT"/*
    - ninja -C out
  artifacts:
    paths: [out]
    exclude: ["out/.kgen/**/*"]
