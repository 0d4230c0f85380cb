"""How long a study's exports and tables take in a school of 200 students.

The students are copies of one simulated minute of the passage, with MUTIS features of the size that a video's have.
They share its file, so the disk's cache is warm, as it is after a first export.
"""

import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np

from benchmarks.inputs import enlarge
from benchmarks.simulated import reader
from tongue.core.reading import Reading
from tongue.core.signals import Series
from tongue.io.export import as_csv
from tongue.io.roster import Person
from tongue.io.tables import long_csv, long_parquet
from tongue.io.textgrid import write_words
from tongue.school.intake import Addition, add
from tongue.school.lessons import catch_up
from tongue.school.studies import agreement
from tongue.school.studies.contrast import Side, contrast
from tongue.school.studies.long_form import long_form, most_rows
from tongue.school.studies.selection import EVERYONE, results
from tongue.store import media
from tongue.store.database import Store
from tongue.store.opening import open_store
from tongue.store.recordings import recording

_MUTIS_SIZE = 1872


def school(folder: Path) -> Store:
    """200 students with 5 lessons each, and 5,000 comparisons."""
    store, reading, path = open_store(folder / "store"), reader(1, {"R": "L"}), folder / "learner.csv"
    path.write_text(as_csv(reading.contours))
    write_words(path.with_suffix(".TextGrid"), reading.words, reading.duration)
    stored = recording(store, add(store, Addition(str(path), Person("Simulated"), date(2027, 1, 4))).id)
    catch_up(store)
    file, times = store.media / stored.media / media.READING, reading.contours.times
    features = Series(times, np.ones((len(times), _MUTIS_SIZE), np.float16))
    media.save(file, replace(media.load(file, Reading), mutis=features))
    enlarge(store)
    return store


def timings(store: Store) -> Iterator[dict[str, object]]:
    every = [lesson for lesson in EVERYONE.lessons(store) if lesson.speaker.name != "Simulated"]
    latest = every[:200]

    def row(work: str, do: Callable[[], object], target: str = "") -> dict[str, object]:
        store.execute("SELECT 1")  # so that no answer is remembered
        start, processor = time.perf_counter(), time.process_time()
        made = do()
        return {
            "work": work,
            "seconds": time.perf_counter() - start,
            "processor seconds": time.process_time() - processor,
            "target": target,
            "MB": len(made) / 1e6 if isinstance(made, bytes) else "",
        }

    whole = f"200 students, every phone of the passage ({most_rows(store, latest):,} rows)"
    yield row(f"{whole}, as CSV", lambda: long_csv(long_form(store, latest), compressed=True), "5 s")
    yield row("The same as Parquet", lambda: long_parquet(long_form(store, latest)), "5 s")
    liquids = "r", "l"
    yield row(
        f"r and l in all their 1,000 lessons ({most_rows(store, every, liquids):,} rows), as CSV",
        lambda: long_csv(long_form(store, every, liquids)),
    )
    yield row("Mean contours of r and l in 200 lessons", lambda: contrast(store, latest, Side(("r",)), Side(("l",))))
    yield row("The table of comparisons, of 5,000", lambda: results(store, "comparisons", every, limit=200))
    yield row("The teachers' decisions in 1,000 lessons", lambda: agreement.by_sound(store, every))


def table() -> Iterator[dict[str, object]]:
    with tempfile.TemporaryDirectory() as folder:
        yield from timings(school(Path(folder)))
