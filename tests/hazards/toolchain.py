"""The test toolchains, and the plain clang command, written without asking kgen."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from project import Project, joined


@dataclass(frozen=True)
class Toolchain:
    kgen_options: Sequence[str]
    clang: str
    hip_flags: Sequence[str]
    device_library_flags: Sequence[str]

    def plain_command(self, project: Project, stem: str, folder: Path) -> list[str]:
        """Lacks only its output, and runs in the project's folder."""
        settings = joined(project.target_settings(), project.source_settings(stem))
        return [
            self.clang, "-x", "hip", "-Qunused-arguments", *self.hip_flags,
            f"--offload-arch={project.arch}", f"-O{project.optimize}", f"-std={project.standard}",
            *(["-fPIC"] if project.has_host else ["--cuda-device-only", "--no-gpu-bundle-output"]),
            *(self.device_library_flags if project.device_libs else ["-nogpulib"]),
            *(f"-D{define}" for define in settings.defines),
            *(f"-I{include_dir}" for include_dir in settings.include_dirs),
            *(flag.replace("$(source_dir)", str(folder)) for flag in settings.flags),
            "-c", f"{stem}.hip",
        ]


def both_toolchains(sdk: Path) -> dict[str, Toolchain]:
    return {
        "stock": Toolchain(
            kgen_options=["--rocm-path=/usr", "--llvm-path=/usr/lib/llvm-19"],
            clang="/usr/lib/llvm-19/bin/clang",
            hip_flags=["--rocm-path=/usr", "-mcode-object-version=5"],
            device_library_flags=[
                "--rocm-device-lib-path=/usr/lib/x86_64-linux-gnu/amdgcn/bitcode"],
        ),
        "current": Toolchain(
            kgen_options=[f"--rocm-path={sdk}"],
            clang=f"{sdk}/llvm/bin/clang",
            hip_flags=[f"--rocm-path={sdk}", "-isystem", f"{sdk}/include"],
            device_library_flags=[f"--rocm-device-lib-path={sdk}/amdgcn/bitcode"],
        ),
    }
