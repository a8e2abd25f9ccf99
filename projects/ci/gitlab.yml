# A GitLab pipeline that builds each architecture in a job of its own, then joins them.
# Copy it to .gitlab-ci.yml with gitlab-child.yml beside it, and set the CI/CD variable KGEN_IMAGE
# to an image that holds kgen, Ninja and the toolchain.

# GitLab reads a matrix only from a pipeline's file, so this job writes one.
plan:
  image: $KGEN_IMAGE
  script:
    - kgen matrix --format gitlab >pipeline.yml
    - cat gitlab-child.yml >>pipeline.yml
  artifacts:
    paths: [pipeline.yml]

kernels:
  needs: [plan]
  trigger:
    include:
      - {artifact: pipeline.yml, job: plan}
    strategy: depend
