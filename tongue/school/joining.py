"""Join a lesson's takes into one reading, one frame cache and one audio file, on one clock and in one picture."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from tongue.core.errors import TongueError
from tongue.core.reading import Reading
from tongue.core.signals import Contours, Series, Word
from tongue.io.audio import AUDIO_RATE, read_audio, wav_bytes
from tongue.io.recording import check_extent
from tongue.school.splicing import Stretch, splice, start_of
from tongue.store import media
from tongue.store.pieces import Piece, Pieces
from tongue.tracking import frame_cache
from tongue.tracking.window import Window

_GAP = 0.1
"""Seconds of silence at each join."""

_ALIKE = 0.25
"""The share of a window's size by which two views of one picture may differ, each having framed its own words."""


@dataclass(frozen=True, eq=False)
class _Take:
    folder: Path

    @cached_property
    def reading(self) -> Reading:
        return media.load(self.folder / media.READING, Reading)

    @cached_property
    def playback(self) -> media.Playback:
        return media.load(self.folder / media.PLAYBACK, media.Playback)

    @cached_property
    def samples(self) -> np.ndarray:
        path = self.folder / media.SOUND
        samples = read_audio(path, AUDIO_RATE) if path.exists() else None
        return np.zeros(0, np.float32) if samples is None else samples

    @property
    def extent(self) -> tuple[float, float]:
        """The times of its first and just past its last frame or sample."""
        first = float(min([0.0, *self.reading.contours.times[:1]]))
        return first, max(self.reading.duration + 1e-3, len(self.samples) / AUDIO_RATE)


Placing = Callable[[int, Reading], Reading]
"""Gives a take's reading, by the take's id, with the words where the teacher put them."""


def join(folders: Mapping[int, Path], target: Path, placing: Placing) -> tuple[Reading, Pieces]:
    """Join the takes in some media folders, given under their ids with the earliest first. Unless there is only one,
    the joined media are written to `target`. No cut falls in a word that the teacher has placed."""
    takes = {number: _Take(folder) for number, folder in folders.items()}
    first = next(iter(takes.values()))
    if len(takes) == 1:
        return first.reading, (Piece(min(takes)),)
    if len({(take.reading.has_contours, take.playback.film_ends is None) for take in takes.values()}) > 1:
        raise TongueError("A lesson’s files must all have pictures, or all be contours, or all be audio alone.")
    text, stretches = splice(
        {n: placing(n, take.reading).words for n, take in takes.items()}, {n: t.extent for n, t in takes.items()}
    )
    pieces = _lay_out(stretches, takes)
    check_extent(Path("The lesson"), pieces[-1].end)
    parts = [(piece, takes[piece.take]) for piece in pieces]
    reading = _reading(first.reading, parts, _words(text, stretches, pieces, takes))
    media.save(target / media.READING, reading)
    ends = (
        None if first.playback.film_ends is None else _write_frames(target / media.FRAMES, parts, first.playback.window)
    )
    media.save(target / media.PLAYBACK, replace(first.playback, film_ends=ends, overlays=_overlays(parts)))
    if any(len(take.samples) for _, take in parts):
        (target / media.SOUND).write_bytes(wav_bytes(_audio(parts), AUDIO_RATE))
    return reading, pieces


def join_contours(contours: Mapping[int, Contours], pieces: Pieces) -> Contours:
    """Another tracing of each take, as one of the lesson."""
    return _end_to_end([_cut(contours[piece.take], piece) for piece in pieces])


Parts = Sequence[tuple[Piece, _Take]]


def _lay_out(stretches: Sequence[Stretch], takes: Mapping[int, _Take]) -> Pieces:
    pieces, time, frame, first = [], 0.0, 0, next(iter(takes.values()))
    for stretch in stretches:
        take = takes[stretch.take]
        piece = Piece(stretch.take, time, time + stretch.end - stretch.start, time - stretch.start)
        own = take.reading.contours.frames[_rows(take.reading.contours.times, piece)].tolist() or [0, -1]
        after = frame + own[-1] + 1 - own[0]
        scale, origin = (tuple(pair.tolist()) for pair in _placement(take.playback, first.playback))
        pieces.append(replace(piece, frames=(frame, after), frames_before=frame - own[0], scale=scale, origin=origin))
        time, frame = piece.end + _GAP, after
    return tuple(pieces)


def _rows(times: np.ndarray, piece: Piece) -> np.ndarray:
    """The indices of those of a take's times that lie in a piece."""
    moved = times + piece.delay
    return np.flatnonzero((moved >= piece.start) & (moved < piece.end))


def _placement(take: media.Playback, first: media.Playback) -> tuple[np.ndarray, np.ndarray]:
    """The scale (2,) and origin (2,) that lay a take's picture on the first's.

    Screen on screen is exact, even if one is larger or mirrored. Where that puts the tongue somewhere else, the takes
    are of different screens, and tongue is laid on tongue.
    """
    own, wanted = take.window, first.window
    by_tongue = wanted.step / own.step
    own_screen, screen = (
        np.array([s[::-1] for s in (take.screen, first.screen)]) if take.screen and first.screen else np.ones((2, 2))
    )
    scale = np.sign(by_tongue) * screen / own_screen
    origin = np.where(scale < 0, screen, 0) + (scale - 1) / 2  # between the centres of pixels
    misplaced = abs(scale * (own.x, own.y) + origin - (wanted.x, wanted.y)) / wanted.size
    if max(*misplaced, *abs(by_tongue / scale - 1)) <= _ALIKE:
        return scale, origin
    return by_tongue, (wanted.x, wanted.y) - by_tongue * (own.x, own.y)


def _words(
    text: Sequence[Word], stretches: Sequence[Stretch], pieces: Pieces, takes: Mapping[int, _Take]
) -> tuple[Word, ...]:
    """Each is as the analysis found it, so that its boundaries can still be reset, unless that has been cut away."""
    words = list(text)
    for stretch, piece in zip(stretches, pieces, strict=True):
        found = takes[stretch.take].reading.words
        first = start_of(found, text) or 0
        for position, placed in stretch.words.items():
            word = found[position - first]
            if word.said:
                word = word if stretch.start <= word.start and word.end <= stretch.end else placed
                moved = word.moved(word.start + piece.delay, word.end + piece.delay)
                words[position] = replace(moved, text=text[position].text, sentence=text[position].sentence)
    return tuple(words)


def _reading(first: Reading, parts: Parts, words: tuple[Word, ...]) -> Reading:
    """A take that fits no offset is not judged by the tongue, and does not keep the others from being."""
    readings = [take.reading for _, take in parts]
    offset = next((reading.offset for reading in readings if reading.offset is not None), None)
    contours = []
    for piece, take in parts:
        own = _cut(take.reading.contours, piece)
        out_of_step = take.reading.offset is None and offset is not None
        contours.append(replace(own, confidence=np.zeros_like(own.confidence)) if out_of_step else own)
    return replace(
        first,
        contours=_end_to_end(contours),
        words=words,
        timing=next((reading.timing for reading in readings if reading.timing != "none"), "none"),
        mutis=_mutis(parts),
        notes=tuple(dict.fromkeys(note for reading in readings for note in reading.notes)),
        assumed_text=all(reading.assumed_text for reading in readings),
        offset=offset,
    )


def _cut(contours: Contours, piece: Piece) -> Contours:
    """A piece's frames, with the lesson's numbers, times and units."""
    rows = _rows(contours.times, piece)
    landmarks = None if contours.landmarks is None else contours.landmarks[rows]
    if landmarks is not None:
        landmarks[..., :2] = piece.to_lesson(landmarks[..., :2])
    frames, times = contours.frames[rows] + piece.frames_before, contours.times[rows] + piece.delay
    return Contours(frames, times, piece.to_lesson(contours.points[rows]), contours.confidence[rows], landmarks)


def _end_to_end(parts: Sequence[Contours]) -> Contours:
    """Contours of fewer points than the others are filled up with missing ones."""
    most = max(part.points.shape[1] for part in parts)
    spare = [((0, 0), (0, most - part.points.shape[1])) for part in parts]
    landmarks = [part.landmarks for part in parts if part.landmarks is not None]
    return Contours(
        np.concatenate([part.frames for part in parts]),
        np.concatenate([part.times for part in parts]),
        np.concatenate(
            [np.pad(p.points, (*s, (0, 0)), constant_values=np.nan) for p, s in zip(parts, spare, strict=True)]
        ),
        np.concatenate([np.pad(p.confidence, s) for p, s in zip(parts, spare, strict=True)]),
        np.concatenate(landmarks) if len(landmarks) == len(parts) else None,
    )


def _mutis(parts: Parts) -> Series | None:
    times, values = [], []
    for piece, take in parts:
        if (mutis := take.reading.mutis) is None:
            return None
        rows = _rows(mutis.times, piece)
        times.append(mutis.times[rows] + piece.delay)
        values.append(mutis.values[rows])
    return Series(np.concatenate(times), np.concatenate(values))


def _overlays(parts: Parts) -> dict[str, Contours]:
    """The imported tracings end to end, and the first palate."""
    overlays = {}
    for piece, take in reversed(parts):
        if palate := take.playback.overlays.get("palate"):
            overlays["palate"] = replace(palate, points=piece.to_lesson(palate.points))
    traced = [_cut(own, piece) for piece, take in parts if (own := take.playback.overlays.get("imported"))]
    if any(len(part.times) for part in traced):
        overlays["imported"] = _end_to_end(traced)
    return overlays


def _write_frames(path: Path, parts: Parts, window: Window) -> np.ndarray:
    """Write each piece's frames as the lesson's window sees them; give the byte at which each ends."""
    with path.open("wb") as file:
        cache = frame_cache.Writer(file)
        for piece, take in parts:
            ends, rows = take.playback.film_ends, _rows(take.reading.contours.times, piece)
            assert ends is not None
            cache.copy(take.folder / media.FRAMES, ends, rows.tolist(), _seen_from(take.playback.window, piece, window))
    return cache.ends


def _seen_from(own: Window, piece: Piece, wanted: Window) -> Window | None:
    """The lesson's window as a window on a take's cached frames; None if the two show the same."""
    corners = np.array([[0.0, 0.0], [wanted.side - 1.0] * 2])
    seen = own.from_picture(piece.to_take(wanted.to_picture(corners)))
    if abs(seen - corners).max() < 0.5:
        return None
    (x, y), height = seen.mean(axis=0).tolist(), float(seen[1, 1] - seen[0, 1])
    return Window(x, y, height * wanted.side / (wanted.side - 1), side=wanted.side)


def _audio(parts: Parts) -> np.ndarray:
    samples = np.zeros(round(parts[-1][0].end * AUDIO_RATE) + 1, np.float32)
    for piece, take in parts:
        delay = round(piece.delay * AUDIO_RATE)
        first, last = (max(0, round(time * AUDIO_RATE) - delay) for time in (piece.start, piece.end))
        own = take.samples[first:last]
        samples[first + delay : first + delay + len(own)] = own
    return samples
