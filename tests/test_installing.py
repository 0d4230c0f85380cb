"""run.py, the lock, and fetching torch. Nothing here reaches a package index."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import run
from tongue.core import on_demand
from tongue.core.errors import TongueError

ROOT = Path(__file__).parents[1]


def listed(name):
    return [Requirement(line) for line in (ROOT / name).read_text().splitlines() if not line.startswith("#")]


def test_every_requirement_is_locked_and_torch_is_not_a_default():
    pins = listed("requirements.lock")
    assert all(str(pin.specifier).startswith("==") for pin in pins)
    for wanted in (*listed("requirements.txt"), *listed("requirements-dev.txt"), Requirement(on_demand.TORCH)):
        versions = [str(pin.specifier)[2:] for pin in pins if pin.name == canonicalize_name(wanted.name)]
        assert versions and all(version in wanted.specifier for version in versions), f"{wanted}: run .ci/lock"
    assert not {"torch", "transformers"} & {wanted.name for wanted in listed("requirements.txt")}


@pytest.mark.parametrize(
    ("system", "advice"),
    [
        (((3, 10), "linux", "x86_64"), "install 3.14"),
        (((3, 15), "win32", "AMD64"), "install 3.14"),
        (((3, 14), "darwin", "x86_64", 15), "install 3.13"),
        (((3, 14), "darwin", "arm64", 13), "install 3.13"),
        (((3, 12), "darwin", "arm64", 12), "macOS 13"),
        (((3, 12), "win32", "ARM64"), "x64"),
    ],
)
def test_an_unsupported_system_is_told_what_to_install(system, advice):
    assert advice in run.unsupported(*system)
    assert run.unsupported((3, 14), "darwin", "arm64", 14) == run.unsupported((3, 11), "win32", "AMD64") == ""


@pytest.mark.parametrize(
    ("output", "advice"),
    [
        ("NewConnectionError('Name or service not known')\nERROR: No matching distribution found for av", "internet"),
        ("ERROR: No matching distribution found for av==18.1.1", "not available for this system"),
        ("OSError: [Errno 28] Auf dem Gerät ist kein Speicherplatz mehr verfügbar", "disk is full"),
        ("ImportError: DLL load failed while importing _duckdb: 指定されたモジュールが見つかりません。", "Visual C++"),
        ("[Errno 2] No such file\nHINT: https://pip.pypa.io/warnings/enable-long-paths", "too long"),
        ("[WinError 5] Zugriff verweigert", "cannot be written"),
        ("something new", "for the reason above"),
    ],
)
def test_a_failed_step_shows_its_output_and_names_the_cause(output, advice):
    with pytest.raises(SystemExit) as stopped:
        run.step(sys.executable, "-X", "utf8", "-c", f"raise SystemExit({output!a})")
    assert advice in str(stopped.value).splitlines()[-1]
    assert output[:9] in str(stopped.value)
    assert ("internet" in str(stopped.value)) == (advice == "internet")


def test_a_python_that_is_told_10_16_learns_the_true_version_of_macos(monkeypatch):
    def sw_vers(_command, env, **_):
        return "15.2\n" if env.get("SYSTEM_VERSION_COMPAT") == "0" else "10.16\n"

    monkeypatch.setattr(subprocess, "check_output", sw_vers)
    for told, known in (("10.16", 15), ("10.15.7", 10), ("14.1", 14), ("", 0)):
        monkeypatch.setattr(run.platform, "mac_ver", lambda told=told: (told, ("", "", ""), ""))
        assert run.macos_version() == known


@pytest.mark.skipif(sys.platform == "win32", reason="It is a shell script.")
def test_the_macs_starter_takes_a_supported_python_and_stays_open_on_a_failure(tmp_path):
    def start():
        script = [ROOT / "Start Tongue.command"]
        return subprocess.run(
            script, cwd=tmp_path, env={"PATH": str(tmp_path)}, input="\n", capture_output=True, text=True
        )

    (tmp_path / "dirname").symlink_to(shutil.which("dirname"))
    assert "python.org" in start().stdout
    for name, status in (("python3", 1), ("python3.12", 0)):
        (tmp_path / name).write_text(f'#!/bin/sh\necho {name} "$PWD/$1"; exit {status}')
        (tmp_path / name).chmod(0o755)
        done = start()
        assert done.stdout.startswith(f"{name} {ROOT / 'run.py'}")
        assert (done.returncode, "Press Enter" in done.stdout) == (status, bool(status))


def test_the_windows_starter_has_the_line_ends_that_cmd_needs_and_the_supported_pythons():
    script = (ROOT / "Start Tongue.bat").read_bytes().decode("ascii")
    assert script.count("\n") == script.count("\r\n")
    assert f"({' '.join(f'3.{minor}' for minor in range(run.OLDEST[1], run.NEWEST[1] + 1))})" in script


def test_the_notices_name_every_shipped_model_and_have_their_texts():
    notices = (ROOT / "NOTICES.md").read_text("utf-8")
    patterns = re.findall(r"`models/([^`]+)`", notices)
    shipped = [path.relative_to(ROOT / "models") for path in (ROOT / "models").rglob("*.*") if path.suffix != ".md"]
    assert [path for path in shipped if not any(map(path.match, patterns))] == []
    assert {ROOT / link for link in re.findall(r"\]\((licences/.*?)\)", notices)} == set((ROOT / "licences").iterdir())


def test_another_python_gets_a_new_environment_and_a_new_lock_a_new_install(tmp_path, monkeypatch):
    for name in ("pyproject.toml", "requirements.txt", "requirements.lock"):
        (tmp_path / name).write_text("av==1")
    steps, environment = [], tmp_path / ".venv"
    python = environment / run.PYTHON.relative_to(run.VENV)
    for name, value in {"ROOT": tmp_path, "VENV": environment, "PYTHON": python}.items():
        monkeypatch.setattr(run, name, value)
    monkeypatch.setattr(run, "step", lambda *command: steps.append(command))

    def installs():
        steps.clear()
        run.install(testing=False)
        return any("--constraint=requirements.lock" in command for command in steps)

    assert (installs(), installs()) == (True, False)
    (environment / "old package").touch()
    (tmp_path / "requirements.lock").write_text("av==2")
    assert installs() and (environment / "old package").exists()
    monkeypatch.setattr(sys, "version", "another")
    assert installs() and not (environment / "old package").exists()


def test_torch_is_fetched_once_into_the_cache_when_it_is_missing(tmp_path, monkeypatch):
    """pip really runs, on a stand-in wheel in a folder."""
    monkeypatch.setenv("TONGUE_MODELS", str(tmp_path / "cache"))
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setattr(on_demand, "find_spec", lambda _: None)
    monkeypatch.setattr(on_demand, "SOURCES", (("--no-index",),))
    with pytest.raises(TongueError, match="could not be downloaded"):
        on_demand.ensure_torch()
    with zipfile.ZipFile(tmp_path / "torch-2.13.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("torch/__init__.py", "")
        wheel.writestr("torch-2.13.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: torch\nVersion: 2.13.0\n")
        wheel.writestr("torch-2.13.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr("torch-2.13.0.dist-info/RECORD", "")
    on_demand.ensure_torch()
    monkeypatch.setattr(subprocess, "run", None)
    on_demand.ensure_torch()
    assert Path(sys.path[-1]).parent == tmp_path / "cache"
    assert Path(sys.path[-1], "torch", "__init__.py").exists()
