"""A project as files."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from hazard import PADDING, Settings, guarded
from project import Project

# Stands in for hip_runtime.h, which takes thirty times as long to compile.
SMALL_RUNTIME = """\
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((managed))
struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned width = 1) : x(width), y(1), z(1) {}
};
extern "C" {
int __hipPushCallConfiguration(dim3, dim3, unsigned long = 0, void* = nullptr);
int hipLaunchKernel(const void*, dim3, dim3, void**, unsigned long, void*);
int hipMemcpyToSymbol(const void*, const void*, unsigned long);
}"""


def lines(texts: Iterable[str]) -> str:
    return "\n".join(text for text in texts if text)


def shared_headers(project: Project) -> dict[str, str]:
    def hazards_in(name: str) -> list[str]:
        return [placed.fill(placed.hazard.header) for placed in project.hazards
                if placed.header_name == name]

    runtime = "#include <hip/hip_runtime.h>" if project.real_hip else '#include "runtime.h"'
    openings = [placed.fill(placed.hazard.opening) for placed in project.hazards]
    inner = hazards_in("inner.h")
    parts = {
        "runtime.h": [SMALL_RUNTIME],
        "inner.h": [runtime, *inner],
        "common.h": [*openings, runtime, '#include "inner.h"' if inner else "",
                     *hazards_in("common.h"), PADDING],
    }
    if project.has_second_header:
        parts["second.h"] = ['#include "common.h"', *hazards_in("second.h"), PADDING]
    return {
        project.header_folder + name: guarded(name.upper().replace(".", "_"), lines(texts))
        if project.uses_guards else lines(["#pragma once", *texts])
        for name, texts in parts.items()
    }


def source(project: Project, stem: str) -> str:
    def used(part: str) -> list[str]:
        return [placed.fill(getattr(placed.hazard, part)) for placed in project.hazards
                if stem in placed.users]

    # kgen takes a system header for a costly one only if its name has a folder.
    include = "#include <lib/{}>" if project.headers_found == "-isystem" else '#include "{}"'
    return lines([
        *used("before_includes"),
        include.format("common.h"),
        include.format("second.h") if project.has_second_header else "",
        *used("after_includes"),
        *(placed.fill(placed.hazard.every_source) for placed in project.hazards),
        *used("source"),
        "__global__ void kernel_$(int* out, float* real, int n) {",
        "out[0] = n; real[0] = real[1] * real[2] + real[3];",
        "real[4] = (float)sin((double)real[5]) + expf(real[6]);" if project.real_hip else "",
        *used("kernel"),
        "}",
        "int launch_$(int* out, float* real, int n) {",
        "int sum = 0;",
        *used("host"),
        "kernel_$<<<1, 1>>>(out, real, n);",
        "return sum;",
        "}",
    ]).replace("$", stem)


def project_file(project: Project) -> str:
    def keys(settings: Settings) -> dict[str, object]:
        return {key: words for key, words in asdict(settings).items() if words}

    target: dict[str, object] = {
        "kind": project.kind, "per_source": project.per_source, "optimize": project.optimize,
        "std": project.standard, "device_libs": project.device_libs,
        **keys(project.target_settings()),
        "sources": [dict(keys(project.source_settings(stem)), path=f"{stem}.hip")
                    for stem in project.stems],
    }
    # JSON is YAML, and needs no library.
    return json.dumps({"archs": [project.arch], "targets": {"whole": target}}, indent=2)


def write_project(project: Project, folder: Path) -> None:
    files = {"kgen.yaml": project_file(project), **shared_headers(project)}
    files |= {f"{stem}.hip": source(project, stem) for stem in project.stems}
    for placed in project.hazards:
        files |= {project.path(placed, name): placed.fill(text)
                  for name, text in placed.hazard.files.items()}
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text + "\n")
    for placed in project.hazards:
        for name, destination in placed.hazard.symlinks.items():
            (folder / project.path(placed, name)).symlink_to(placed.fill(destination))
