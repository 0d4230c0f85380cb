"""`python3 run.py` installs Tongue into .venv and opens it. `python3 run.py test` runs the tests instead.

Any other arguments go to the `tongue` command, as in `python3 run.py serve --share`. The versions that it installs are
the tested ones, in requirements.lock. This file must still start on an old Python, to say that it is too old.
"""

from __future__ import annotations

import hashlib
import os
import platform
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

OLDEST, NEWEST = (3, 11), (3, 14)
FROM_SOURCE = ("docopt", "dtaidistance")
"""These lack a wheel for some system, and build in a moment. Any other would compile for an hour, and then fail."""

_BUILDERS = ("editables", "hatch-requirements-txt", "hatchling")
_IMPORT_CHECK = "import tongue, av, cv2, duckdb, onnxruntime"

ADVICE = {  # by what pip or Python printed; the first that fits is given
    r"No space left|Errno 28\b|WinError 112\b": "The disk is full: free 3 GB and try again.",
    r"enable-long-paths|WinError 206\b|File name too long": (
        "This folder's path is too long: move the folder somewhere short, such as C:\\Tongue, and try again."
    ),
    r"DLL load failed|WinError (126|1114)\b": (
        "Windows lacks the Microsoft Visual C++ runtime: install it from "
        "https://aka.ms/vs/17/release/vc_redist.x64.exe and try again."
    ),
    r"Errno (13|30)\b|WinError (5|32)\b": (
        "This folder cannot be written to: close any running Tongue, or move the folder into your own, and try again."
    ),
    r"CERTIFICATE_VERIFY_FAILED": (
        "The package server's certificate was not trusted. If your school inspects web traffic, ask for its "
        "certificate and put the file's path in the PIP_CERT variable."
    ),
    r"NewConnectionError|NameResolutionError|ProxyError|ConnectionError|TimeoutError|Connection broken": (
        "The packages could not be downloaded: check the internet connection and try again."
    ),
    r"No matching distribution|ResolutionImpossible": (
        "A package that Tongue needs is not available for this system and Python: see docs/installing.md."
    ),
    r"ensurepip": "This Python cannot make environments: on Debian or Ubuntu, run `sudo apt install python3-venv`.",
}


def unsupported(python: tuple[int, int], system: str, machine: str, macos: int = 0) -> str:
    """Why the tested versions cannot be installed, and what to do; or nothing. `machine` is Python's own."""
    old_mac = system == "darwin" and (machine == "x86_64" or 0 < macos < 14)
    newest = (3, 13) if old_mac else NEWEST
    if 0 < macos < 13:
        return "Tongue needs macOS 13 or later."
    if system == "win32" and machine != "AMD64":
        return "Tongue needs the 64-bit (x64) Python from python.org, which also runs on Windows on ARM."
    if not OLDEST <= python <= newest:
        return (
            f"On this computer Tongue needs Python 3.{OLDEST[1]} to 3.{newest[1]}, and this is "
            f"{python[0]}.{python[1]}: install 3.{newest[1]} from python.org, and run this file with it."
        )
    return ""


def macos_version() -> int:
    """0 on other systems. To a Python that was built for an older macOS, every newer one says that it is 10.16."""
    version = platform.mac_ver()[0]
    if version.startswith("10.16"):
        truthful = {**os.environ, "SYSTEM_VERSION_COMPAT": "0"}
        version = subprocess.check_output(["sw_vers", "-productVersion"], env=truthful, text=True)
    return int(version.partition(".")[0] or 0)


def advice_for(output: str) -> str:
    fitting = (advice for sign, advice in ADVICE.items() if re.search(sign, output))
    return next(fitting, "The installation failed, for the reason above. docs/installing.md lists the usual causes.")


def step(*command: str | Path) -> None:
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace")
    if done.returncode:
        last_lines = done.stdout.splitlines()[-20:]
        sys.exit("\n".join([*last_lines, "", advice_for(done.stdout)]))


def make_environment() -> None:
    """Keep .venv only if this very Python made it, in this very folder."""
    stamp, maker = VENV / "made-by", ascii([sys.base_prefix, sys.version, str(ROOT)])
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == maker:
        return
    if Path(sys.prefix) != VENV:
        venv.create(VENV, clear=True, symlinks=os.name != "nt")
    step(PYTHON, "-m", "ensurepip")
    stamp.write_text(maker)


def install(testing: bool) -> None:
    """Install, unless the same versions were installed last time."""
    make_environment()
    lists = ["requirements.txt", "requirements-dev.txt"] if testing else ["requirements.txt"]
    lock = (ROOT / "requirements.lock").read_text("utf-8")
    wanted = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in ["pyproject.toml", *lists]) + lock.encode())
    stamp = VENV / ("installed-for-tests" if testing else "installed")
    if stamp.exists() and stamp.read_text() == wanted.hexdigest():
        return
    print("Installing Tongue. This takes a few minutes, once.", flush=True)
    for old in VENV.glob("installed-for-tests" if testing else "installed*"):
        old.unlink()
    as_wheels = sorted(set(re.findall(r"^([\w.-]+)==", lock, re.MULTILINE)) - set(FROM_SOURCE))
    pip: list[str | Path] = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    requirements = [f"--requirement={name}" for name in lists]
    step(*pip, "--constraint=requirements.lock", f"--only-binary={','.join(as_wheels)}", *requirements, *_BUILDERS)
    step(*pip, "--no-deps", "--no-build-isolation", "--editable", ".")
    step(PYTHON, "-c", _IMPORT_CHECK)
    stamp.write_text(wanted.hexdigest())


def main(arguments: list[str]) -> int:
    # On Windows, platform.machine() names the processor, even where it emulates the one that Python is built for.
    machine = sysconfig.get_platform().split("-")[-1].upper() if os.name == "nt" else platform.machine()
    if refusal := unsupported(sys.version_info[:2], sys.platform, machine, macos_version()):
        sys.exit(refusal)
    testing = arguments[:1] == ["test"]
    try:
        install(testing)
        if testing:
            return subprocess.call([PYTHON, "-m", "pytest", "-n", "2", "--dist", "loadfile", *arguments[1:]], cwd=ROOT)
        return subprocess.call([PYTHON, "-m", "tongue", *(arguments or ["serve", "--open"])])
    except OSError as error:
        sys.exit(f"{error}\n\n{advice_for(str(error))}")
    except KeyboardInterrupt:
        return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
