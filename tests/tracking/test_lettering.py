"""A name on the screen reaches no page and no exported set, and the tongue is not covered in its place."""

import zipfile

import cv2
import numpy as np
import pytest

from tests import made
from tongue.core.signals import Frame
from tongue.io.movie import write_movie
from tongue.io.textgrid import write_words
from tongue.store import exchange, media, sets
from tongue.store.recordings import load_playback
from tongue.tracking import frame_cache
from tongue.tracking.lettering import find_lettering
from tongue.tracking.msd import spline
from tongue.tracking.view import find_view


@pytest.fixture(scope="module")
def scene():
    frames, contours, words = made.pictures(3, text="see talk shoe")
    pictures = [frame.picture for frame in frames]
    return frames, pictures, contours, words, find_view(pictures[::8])


def ink(place):
    return cv2.putText(np.zeros((280, 400), np.uint8), "TANAKA Aiko", place, cv2.FONT_HERSHEY_SIMPLEX, 0.42, 255)


def named(picture, place, grey):
    return (picture + (grey - picture.astype(float)) * ink(place) / 255).astype(np.uint8)


def showing(jpegs, window, place):
    """The brightest that the name's own pixels are, on average over the frames."""
    strokes = window.cut(ink(place)) > 100
    assert strokes.sum() > 100
    return np.mean([frame_cache.decode(jpeg) for jpeg in jpegs], axis=0)[strokes].max()


@pytest.mark.parametrize(
    ("place", "grey"),
    [((160, 90), 255), ((160, 130), 255), ((160, 180), 100), ((160, 90), 0), ((105, 258), 40)],
    ids=["above the tongue", "across the tongue", "grey on tissue", "black on tissue", "dim beside the fan"],
)
def test_frames_that_were_stored_with_a_name_are_read_without_it(scene, tmp_path, place, grey):
    _, pictures, _, _, view = scene
    window = frame_cache.window_for(view)
    jpegs = [frame_cache.encode(named(picture, place, grey), window) for picture in pictures]
    jpegs[0] = frame_cache.encode(np.zeros_like(pictures[0]), window)
    (tmp_path / "cache").write_bytes(b"".join(jpegs))
    read = frame_cache.read_frames(tmp_path / "cache", np.cumsum(list(map(len, jpegs))), range(len(jpegs)))
    assert showing(read, window, place) < 10 < 20 < showing(jpegs, window, place)


@pytest.mark.parametrize(
    "rows",
    [[9], [9, 10, 11], [9] * 32, [9] * 28 + [20, 25, 30, 35], range(32), range(0, 32, 2)],
    ids=["still", "very short", "frozen", "mostly frozen", "one second", "whole"],
)
def test_the_tongue_is_not_taken_for_writing(scene, rows):
    _, pictures, contours, _, view = scene
    window = frame_cache.window_for(view)
    x, y = window.from_picture(spline(contours[9])).round().astype(int).T
    assert find_lettering([window.cut(pictures[row]) for row in rows])[y, x].mean() == 0


@pytest.mark.parametrize("stored_by", ["this version", "version 1"])
def test_an_exported_set_holds_no_name(scene, store, tmp_path, monkeypatch, stored_by):
    frames, _, _, words, _ = scene
    place = 160, 90
    write_movie(tmp_path / "n.mp4", [Frame(frame.time, named(frame.picture, place, 105)) for frame in frames], None)
    write_words(tmp_path / "n.TextGrid", words, frames[-1].time)
    with monkeypatch.context() as older:
        if stored_by == "version 1":
            older.setattr(frame_cache, "find_lettering", lambda frames: np.zeros(frames[0].shape, bool))
        native = made.stored(store, tmp_path / "n.mp4", "Native", "native")
    frame_cache._lettering_left.cache_clear()
    window = load_playback(store, native).window

    def raw(folder):
        cache, ends = (
            (folder / media.FRAMES).read_bytes(),
            media.load(folder / media.PLAYBACK, media.Playback).film_ends,
        )
        return [cache[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    assert (showing(raw(store.media / native.media), window, place) > 50) == (stored_by == "version 1")
    exchange.export_set(store, sets.reference_sets(store)[0], tmp_path / "set.zip")
    zipfile.ZipFile(tmp_path / "set.zip").extractall(tmp_path / "set")
    assert len(raw(tmp_path / "set" / "0")) == len(frames)
    assert showing(raw(tmp_path / "set" / "0"), window, place) < 10
