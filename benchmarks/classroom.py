"""A class practises at once, against a real server on loopback. Each simulated student signs in with their own code,
and sends the live route what a phone's page would, at the pace of speech. The words are synthetic."""

import asyncio
import json
import os
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.browser import chromium, served
from benchmarks.devices import in_a_room
from tongue.io.audio import AUDIO_RATE, Audio
from tongue.io.roster import Person
from tongue.speech import voice
from tongue.speech.passage import parse
from tongue.store import credentials
from tongue.store.attempts import practice_totals
from tongue.store.opening import open_store
from tongue.store.speakers import add_speaker
from tongue.ui.live.messages import MEDIA
from tongue.ui.live.route import PATH
from tongue.ui.shared.callers import COOKIE

EVERY = 4.0
"""Seconds from one try to the next: time to say a word, and to read its verdict."""
GOAL = 2.0
"""Seconds from the end of a word to its verdict."""

_WORDS = "right", "red", "road", "rock", "rain"
_RATE, _BLOCK = 48_000, 0.04
"""As a phone's browser sends audio."""
_PATIENCE = 120


def practise_together(students: int, tries: int) -> dict[str, object]:
    """The server and the students share two cores, where the system can be told so."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    spoken = {word: voice.speak(voice.USUAL_VOICE, parse(word), {}, 1.15, pause=0) for word in _WORDS}
    with tempfile.TemporaryDirectory() as folder:
        store = open_store(Path(folder))
        numbers = [add_speaker(store, Person(f"Student {number}"), simulated=True) for number in range(students)]
        credentials.set_password(store, "teacher", "a benchmark's password")
        credentials.issue_codes(store, numbers)
        with served(store.folder, "--sign-in") as address:
            with chromium() as browser:
                codes = credentials.access_codes(store)
                tokens = {number: _signed_in(browser, address, codes[number]) for number in numbers}

            async def everyone() -> list[list[float]]:
                chance, all_listening = np.random.default_rng(0), asyncio.Barrier(students)
                drills = []
                for number, token in tokens.items():
                    word = _WORDS[number % len(_WORDS)]
                    samples, (said,) = spoken[word]
                    start = 1 + chance.uniform(0, EVERY)
                    turn = np.pad(0.5 * samples, (0, round(EVERY * AUDIO_RATE) - len(samples)))
                    audio = Audio(in_a_room(start, *[turn] * tries), AUDIO_RATE).at(_RATE)
                    ends = [start + said.end + EVERY * index for index in range(tries)]
                    pcm = (32767 * audio).astype("<i2")
                    drills.append(_drill(address, token, number, word, pcm, ends, all_listening))
                return await asyncio.gather(*drills)

            waits = np.concatenate(asyncio.run(everyone()))
        stored = sum(own for own, _good, _days in practice_totals(store).values())
    made = students * tries
    return {
        "Students": students,
        "Tries": made,
        "Lost": made - stored,
        "Median wait, s": np.median(waits),
        "95%, s": np.percentile(waits, 95),
        "Worst, s": waits.max(),
        f"Verdicts within {GOAL:g} s": f"{np.sum(waits <= GOAL) / made:.1%}",
    }


def _signed_in(browser: Browser, address: str, code: str) -> str:
    """The token that following a student's link gives."""
    with browser.new_page() as page:
        page.goto(f"{address}/student?code={code}")
        page.wait_for_function(f"document.cookie.includes('{COOKIE}=')", timeout=1000 * _PATIENCE)
        return next(cookie["value"] for cookie in page.context.cookies() if cookie["name"] == COOKIE)


async def _drill(
    address: str, token: str, student: int, word: str, pcm: np.ndarray, ends: list[float], ready: asyncio.Barrier
) -> list[float]:
    """The wait for each verdict that came, from the moment at which its word's last sample was spoken."""
    async with connect(address.replace("http", "ws") + PATH, origin=None, proxy=None, compression=None) as socket:
        await socket.send(json.dumps({"type": "Hello", "token": token, "page": "practise", "pictures": False}))
        await socket.send(json.dumps({"type": "Practise", "student": student, "sound": "r", "words": [word]}))
        async with asyncio.timeout(_PATIENCE):
            while await _news(socket) != "listening":
                pass
            await ready.wait()
        began, waits, settled = time.time(), [], 0
        speaking = asyncio.create_task(_speak(socket, pcm, began))
        async with asyncio.timeout(ends[-1] + _PATIENCE):
            while settled < len(ends):
                kind = await _news(socket)
                if kind == "judged":
                    waits.append(time.time() - began - ends[settled])
                settled += kind in ("counted", "notCounted")
        await speaking
    return waits


async def _news(socket: ClientConnection) -> str:
    news = json.loads(await socket.recv())
    if news["type"] in ("ended", "refused"):
        raise RuntimeError(news["reason"])
    return str(news["type"])


async def _speak(socket: ClientConnection, pcm: np.ndarray, began: float) -> None:
    size = round(_BLOCK * _RATE)
    for first in range(0, len(pcm), size):
        moment = began + first / _RATE
        await asyncio.sleep(moment + _BLOCK - time.time())
        await socket.send(MEDIA.pack(moment, _RATE, 1) + pcm[first : first + size].tobytes())
