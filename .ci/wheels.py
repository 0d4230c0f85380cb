"""Check that the locked versions have wheels for each system and Python that run.py supports."""

import os
import subprocess
import sys
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

from run import FROM_SOURCE, NEWEST, OLDEST, unsupported  # noqa: E402

SYSTEMS = {  # uv's name for it, sys.platform, platform.machine(), macOS
    "Linux x86-64": ("x86_64-manylinux_2_28", "linux", "x86_64", 0),
    "Linux ARM": ("aarch64-manylinux_2_28", "linux", "aarch64", 0),
    "Windows x64": ("x86_64-pc-windows-msvc", "win32", "AMD64", 0),
    "macOS 13, Intel": ("x86_64-apple-darwin", "darwin", "x86_64", 13),
    "macOS 13, Apple": ("aarch64-apple-darwin", "darwin", "arm64", 13),
    "macOS 14, Apple": ("aarch64-apple-darwin", "darwin", "arm64", 14),
}


def refusal(target: str, system: str, machine: str, macos: int, python: str) -> str:
    """Why uv cannot install the default requirements at their locked versions, or nothing."""
    markers = {
        "sys_platform": system,
        "platform_system": {"linux": "Linux", "win32": "Windows", "darwin": "Darwin"}[system],
        "platform_machine": machine,
        "platform_version": f"Darwin Kernel Version {macos + 9}.0.0" if macos else "",
        "python_version": python,
        "python_full_version": f"{python}.0",
    }
    lines = (ROOT / "requirements.lock").read_text("utf-8").splitlines()
    locked = [Requirement(line) for line in lines if not line.startswith("#")]
    pins = [pin for pin in locked if not pin.marker or pin.marker.evaluate(markers)]
    command = ["uv", "pip", "compile", str(ROOT / "requirements.txt"), "--constraints", "-", "--only-binary", ":all:"]
    command += [
        "--no-python-downloads",
        "--python-version",
        python,
        "--python-platform",
        target,
        "--no-binary",
        ",".join(FROM_SOURCE),
    ]
    done = subprocess.run(
        command,
        input="\n".join(f"{pin.name}{pin.specifier}" for pin in pins),
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": f"{macos}.0"},
        capture_output=True,
        text=True,
    )
    return done.stderr if done.returncode else ""


def main() -> int:
    broken = 0
    for name, (target, system, machine, macos) in SYSTEMS.items():
        for minor in range(OLDEST[1], NEWEST[1] + 1):
            if not unsupported((3, minor), system, machine, macos):
                cause = refusal(target, system, machine, macos, f"3.{minor}")
                broken += bool(cause)
                print(f"{name}, Python 3.{minor}: {cause or 'resolves'}", flush=True)
    return broken


if __name__ == "__main__":
    sys.exit(main())
