"""Nothing leaves the computer, and nothing is written outside the store and Tongue's cache."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.browser import served
from tests import made
from tests.browser.steps import PAGES, fine, press, sees
from tests.live.spoken import fetch_voices
from tongue.core.paths import DEMO, downloads
from tongue.io.audio import AUDIO_RATE, read_audio, wav_bytes

CALLS = "connect,sendto,sendmsg,sendmmsg,open,openat,creat,mkdir,mkdirat,rename,renameat,renameat2,link,linkat"
WRITING = re.compile(r"O_WRONLY|O_RDWR|O_CREAT|^\d+ +(creat|mkdir|rename|link)")

# `python -m` runs this in place of `tongue`. strace sees what native libraries do, which an audit hook would not.
TRACED = """import os, sys
strace = ["strace", "--daemonize", "-f", "--seccomp-bpf", "-qq", "-e", "trace={calls}", "-A", "-o", {log!r}]
os.execvp("strace", [*strace, sys.executable, "-m", "tongue", *sys.argv[1:]])"""


@pytest.mark.skipif(not shutil.which("strace"), reason="strace is missing.")
def test_analysing_and_opening_every_page_connects_and_writes_nowhere_else(visitor, school, speech_model, tmp_path):
    fetch_voices()
    log, user = tmp_path / "calls", tmp_path / "user"
    user.mkdir()
    (tmp_path / "traced.py").write_text(TRACED.format(calls=CALLS, log=str(log)))
    own = {
        "HOME": str(user),  # a library may write only on first use
        "TONGUE_MODELS": str(downloads()),
        "PYTHONPATH": os.pathsep.join([str(tmp_path), str(Path(__file__).parents[2])]),
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    switches = {name: "" for name in os.environ if "TELEMETRY" in name or name.startswith("XDG_")}
    made.video(tmp_path / "class" / "Chiyo.mp4", 7)
    speech = read_audio(next((DEMO / "Native A").glob("*.mp4")), AUDIO_RATE)[: 8 * AUDIO_RATE]
    (tmp_path / "class" / "Daichi.wav").write_bytes(wav_bytes(speech, AUDIO_RATE))
    (tmp_path / "large.tongueset").write_bytes(bytes(3_000_000))

    command = [sys.executable, "-m", "traced", "import", tmp_path / "class"]
    subprocess.run(command, env=os.environ | switches | own, check=True)
    with served(school.folder, command=("traced", "serve", "--port"), env=switches | own) as address:
        page = visitor(address)
        sees(page, "Chiyo")
        for name in PAGES:
            page.goto(f"{address}/{name}")
            fine(page)
        page.goto(f"{address}/references")
        with page.expect_response(re.compile("upload_file")):  # a web server puts a large upload in a temporary file
            page.locator('input[type="file"]').set_input_files(tmp_path / "large.tongueset")
        press(page, "Import the set")
        sees(page, "large.tongueset")

    calls = log.read_text().splitlines()
    assert any(str(speech_model) in call for call in calls)
    reached = {host for call in calls for host in re.findall(r'inet_(?:addr\(|pton\(AF_INET6, )"([^"]+)"', call)}
    assert reached <= {"127.0.0.1", "::1"}
    assert not [call for call in calls if "htons(53)" in call]
    written = {path for call in calls if WRITING.search(call) for path in re.findall(r'"([^"]+)"', call)}
    assert str(school.path) in written
    allowed = (school.folder, downloads(), "/dev/null")
    assert [path for path in written if not any(map(Path(path).is_relative_to, allowed))] == []


def test_opening_upload_begins_no_download(visitor, tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "TONGUE_MODELS": str(tmp_path / "models")}
    with served(tmp_path / "store", env=offline) as address:
        page = visitor(f"{address}/upload")
        sees(page, "You will see who is who")
        fine(page)
    assert not (tmp_path / "models").exists()
