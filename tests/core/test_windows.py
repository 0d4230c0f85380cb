"""What Windows does to files, by mocks: it redirects AppData for some Pythons, and denies a rename now and then."""

import ast
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests import made
from tongue.core import paths, renaming
from tongue.core.errors import TongueError
from tongue.store.opening import open_store
from tongue.store.recordings import load_reading, recordings

PACKAGE = "Packages/PythonSoftwareFoundation.Python.3.12_qbz5n2kfra8p0/LocalCache/Local/Tongue"


def deny_renames(monkeypatch, times):
    """Each file's first few."""
    tried, replace = [], Path.replace

    def denied(source, target):
        tried.append(source)
        if tried.count(source) <= times:
            raise PermissionError(13, "Access is denied", str(source))
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", denied)
    monkeypatch.setattr(renaming, "PAUSES", [0] * len(renaming.PAUSES))
    return tried


@pytest.fixture
def app_data(tmp_path, monkeypatch):
    monkeypatch.delenv("TONGUE_HOME")
    monkeypatch.setattr(paths, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setattr(paths.platformdirs, "user_data_dir", lambda *_, **__: str(tmp_path / "Local" / "Tongue"))
    monkeypatch.setattr(paths, "_usual_home", paths._usual_home.__wrapped__)
    return tmp_path / "Local"


def earlier_store(folder, files, *names):
    store = open_store(folder)
    for seed, name in enumerate(names):
        made.stored(store, made.contour_file(files / f"{name}.csv", seed), name)
    with store.locked():
        return folder


def test_a_new_store_is_outside_appdata(app_data, tmp_path):
    assert open_store().folder == tmp_path / "Tongue data" and not app_data.exists()


def test_the_fullest_earlier_store_is_brought_along_and_the_rest_are_kept(app_data, tmp_path):
    plain = earlier_store(app_data / "Tongue", tmp_path, "Chiyo")
    earlier_store(app_data / PACKAGE, tmp_path, "Aiko", "Botan")
    (plain / "Cache").mkdir()
    (plain / "Cache" / "model.onnx").touch()
    store = open_store()
    assert {one.speaker.name for one in recordings(store).values() if load_reading(store, one).words} == {
        "Aiko",
        "Botan",
    }
    [other] = recordings(open_store(store.folder / "backups" / "earlier store 1")).values()
    assert other.speaker.name == "Chiyo" and paths.home() == store.folder
    assert [path for path in app_data.rglob("*") if path.is_file()] == [plain / "Cache" / "model.onnx"]


def test_an_earlier_store_that_cannot_be_moved_stays_whole_and_no_empty_one_is_made(app_data, tmp_path, monkeypatch):
    folder = earlier_store(app_data / PACKAGE, tmp_path, "Aiko")
    before = sorted(folder.rglob("*"))
    deny_renames(monkeypatch, sys.maxsize)
    with pytest.raises(TongueError, match="close any other Tongue"):
        open_store()
    assert sorted(folder.rglob("*")) == before and not (tmp_path / "Tongue data").exists()


def test_a_rename_that_is_denied_for_a_moment_is_tried_again(home, tmp_path, monkeypatch):
    tried = deny_renames(monkeypatch, 3)
    assert made.stored(open_store(home), made.contour_file(tmp_path / "a.csv", 1), "Aiko").speaker.name == "Aiko"
    assert len(tried) >= 8


def test_a_rename_that_stays_denied_is_not_called_a_full_disk(store, tmp_path, monkeypatch):
    deny_renames(monkeypatch, sys.maxsize)
    with pytest.raises(TongueError, match=r"Access is denied.*antivirus") as refused:
        made.stored(store, made.contour_file(tmp_path / "a.csv", 1), "Aiko")
    assert "full" not in str(refused.value) and not recordings(store)


def test_files_are_renamed_in_one_place():
    def renames(node):
        is_method = isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
        return is_method and node.func.attr in ("rename", "replace") and len(node.args) == 1 and not node.keywords

    sources = [path for path in Path(paths.__file__).parents[1].rglob("*.py") if "training" not in path.parts]
    assert [p.name for p in sources if any(map(renames, ast.walk(ast.parse(p.read_text("utf-8")))))] == ["renaming.py"]
