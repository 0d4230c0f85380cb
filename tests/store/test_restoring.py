"""What a restore must not bring back, leave behind or stumble on."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from tests import made
from tongue.core.errors import BadFile, DiskFull
from tongue.io.roster import Person
from tongue.io.saving import saving
from tongue.school import signin
from tongue.store import credentials, database, opening, removal
from tongue.store.backup import back_up, restore
from tongue.store.opening import open_for_restoring, open_store
from tongue.store.speakers import add_speaker, edit_speaker, speakers


@pytest.fixture
def backed_up(store, tmp_path):
    """A backup of four students with codes, and both passwords. Gives the file and the codes."""
    credentials.issue_codes(store, [add_speaker(store, Person(name)) for name in "ABCD"])
    credentials.set_password(store, "teacher", "old password")
    credentials.set_password(store, "researcher", "researcher password")
    back_up(store, tmp_path / "out" / "b.zip")
    return tmp_path / "out" / "b.zip", credentials.access_codes(store)


def roles(store):
    return [credentials.role_with_password(store, f"{which} password") for which in ("old", "new", "researcher")]


@pytest.mark.parametrize("present", ["whole", "withdrawn under version 1", "damaged"])
def test_withdrawn_access_stays_withdrawn(store, backed_up, present):
    file, codes = backed_up
    kept, revoked, renewed, deleted = sorted(codes)
    tokens = [signin.sign_in(store, secret, "a") for secret in ("old password", codes[revoked])]
    credentials.revoke_code(store, revoked)
    credentials.issue_codes(store, [renewed])
    credentials.set_password(store, "teacher", "new password")
    credentials.remove_researcher(store)
    if present == "withdrawn under version 1":
        (store.folder / "withdrawn.txt").unlink()
    removal.delete_speakers(store, [deleted])
    now = credentials.access_codes(store)
    if present == "damaged":
        with store.locked():
            store.path.write_bytes(b"damaged" * 2000)

    restore(store, file)

    assert len(speakers(store)) == 4
    assert credentials.access_codes(store) == ({kept: codes[kept]} if present == "damaged" else now)
    assert roles(store) == [None, None if present == "damaged" else "teacher", None]
    assert [signin.pass_for(store, token) for token in tokens] == [None, None]


def test_a_renamed_student_keeps_their_code_and_no_restore_revives_it_once_revoked(store, backed_up):
    file, codes = backed_up
    student = speakers(store)[min(codes)]
    edit_speaker(store, student, "Another name", "")
    credentials.issue_codes(store, [student.id])
    now = credentials.access_codes(store)
    safeties = [restore(store, file), restore(store, file)]
    assert credentials.access_codes(store) == now
    credentials.revoke_code(store, student.id)
    restore(store, safeties[0])
    assert speakers(store)[student.id].name == "Another name"  # the second restore did not write over the first's
    assert student.id not in credentials.access_codes(store)


def test_a_new_computer_takes_the_backups_codes_and_keeps_its_own_password(backed_up, tmp_path):
    file, codes = backed_up
    new = open_store(tmp_path / "new computer")
    credentials.set_password(new, "teacher", "new password")
    restore(new, file)
    assert credentials.access_codes(new) == codes
    assert roles(new) == [None, "teacher", "researcher"]


def test_a_restore_works_whichever_block_of_the_database_has_a_damaged_byte(store, backed_up, monkeypatch):
    file, codes = backed_up
    monkeypatch.setattr(database, "PATIENCE", 0.1)
    with store.locked():
        whole = store.path.read_bytes()
    headers, block = 3 * 4096, 2**18
    kinds = set()
    for place in (9, 4200, 8300, *range(headers + 100, len(whole), block)):
        with store.locked():
            store.path.write_bytes(whole[:place] + bytes([whole[place] ^ 0xFF]) + whole[place + 1 :])
        opening._open.cache_clear()
        store = open_for_restoring()
        kinds.add(restore(store, file).suffix)
        assert credentials.access_codes(store) == codes
    assert ".duckdb" in kinds


@pytest.mark.parametrize("command", ["back_up(store, Path(sys.argv[1] + '.2'))", "restore(store, Path(sys.argv[1]))"])
def test_a_killed_backup_or_restore_leaves_no_copy_once_the_store_is_next_used(store, backed_up, tmp_path, command):
    file, _ = backed_up
    script = f"""import os, sys, zipfile
from pathlib import Path
from tongue.store.backup import back_up, restore
from tongue.store.opening import open_store
write = zipfile.ZipFile.write
zipfile.ZipFile.write = lambda *arguments: (write(*arguments), os._exit(9))
store = open_store(); {command}"""

    def copies():
        return {path for path in tmp_path.rglob("*") if path.suffix in (".zip", ".2", ".duckdb")} - {file, store.path}

    assert subprocess.run([sys.executable, "-c", script, file]).returncode == 9
    assert copies()
    assert not [path for path in copies() if any(part.startswith(".") for part in path.relative_to(tmp_path).parts)]
    credentials.remove_researcher(store)
    assert copies() == set()
    assert made.tongue("list").returncode == 0


def test_an_unwritable_folder_is_tried_once(tmp_path, monkeypatch):
    tried = []

    def refuse(path, *_):
        tried.append(path)
        raise PermissionError(13, "Zugriff verweigert")

    monkeypatch.setattr(os, "mkdir", refuse)
    with pytest.raises(BadFile, match="cannot be written"), saving(tmp_path / "a.csv"):
        pass
    assert len(tried) == 1


def test_on_windows_a_lock_is_recognised_in_any_language(store, monkeypatch):
    """Windows is simulated: it refuses to open a file that another program holds."""

    def refused(*_, **__):
        raise duckdb.IOException("プロセスはファイルにアクセスできません。")

    def in_use(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(database, "_WINDOWS", True)
    monkeypatch.setattr(database, "PATIENCE", 0.1)
    monkeypatch.setattr(duckdb, "connect", refused)
    with pytest.raises(duckdb.IOException):
        database.connect(store.path, writing=True)
    with monkeypatch.context() as held:
        held.setattr(Path, "open", in_use)
        with pytest.raises(database.Busy):
            database.connect(store.path, writing=True)


@pytest.mark.parametrize("full_at", ["the start", "migrate", "copy_to"])
def test_a_restore_onto_a_full_disk_says_so_and_changes_nothing(store, backed_up, monkeypatch, full_at):
    """A database that cannot be copied for want of room must not be taken for a damaged one."""

    def refuse(*_):
        raise duckdb.IOException('IO Error: Could not write file "tongue.duckdb": No space left on device')

    add_speaker(store, Person("Since the backup"))
    before = made.everything(store)
    if full_at == "the start":
        usage = shutil.disk_usage(store.folder)._replace(free=1000)
        monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    else:
        owner = "tongue.store.backup" if full_at == "migrate" else "tongue.store.database.Store"
        monkeypatch.setattr(f"{owner}.{full_at}", refuse)
    with pytest.raises(DiskFull, match="full"):
        restore(store, backed_up[0])
    assert made.everything(store) == before and not list(store.incoming.iterdir())
