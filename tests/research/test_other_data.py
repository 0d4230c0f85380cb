"""Studies of what was not made for these tests: real splines, and a store from the first release."""

import io
import shutil
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.data import P_WORDS, vowel_reading, vowel_tokens
from tests import made
from tongue.io.export import as_csv
from tongue.io.tables import long_parquet
from tongue.io.textgrid import write_words
from tongue.school.studies import agreement
from tongue.school.studies.contrast import Side, contrast
from tongue.school.studies.long_form import long_form
from tongue.school.studies.selection import EVERYONE, results
from tongue.store.opening import open_store


@made.needs_data
def test_real_speakers_u_is_higher_than_their_a(store, tmp_path):
    for speaker in ("it01", "it02", "it11", "it12", "it13", "it14"):
        reading = vowel_reading(speaker, P_WORDS, [vowel_tokens(speaker)[word][0] for word in P_WORDS])
        path = tmp_path / f"{speaker}.csv"
        path.write_text(as_csv(reading.contours))
        write_words(path.with_suffix(".TextGrid"), reading.words, reading.duration)
        made.stored(store, path, speaker, "native")
    a, u = (Side(tuple(word for word in P_WORDS if word[1] == vowel)) for vowel in "au")
    found = contrast(store, EVERYONE.lessons(store), a, u)
    assert (found.difference.level, found.difference.units) == ("speaker", 6)
    highest = np.argmax(found.difference.mean)
    assert 3 <= highest <= 7 and found.differs[highest]


def test_a_store_of_the_first_release_is_exported(home):
    shutil.unpack_archive(Path(__file__).parents[1] / "store" / "formats" / "full" / "version-1.zip", home)
    store = open_store(home)
    lessons = EVERYONE.lessons(store)
    table = pd.read_parquet(io.BytesIO(long_parquet(long_form(store, lessons))))
    assert set(table.recording_id) == {lesson.id for lesson in lessons} and table.X.notna().mean() > 0.9
    assert set(table.version.dropna()) == {1} and set(table.scale) <= {"assumed depth", "assumed size"}
    words = results(store, "words", lessons)
    flagged = words[words.flagged].groupby(["recording_id", "position"]).ngroups
    assert table[table.flagged.fillna(False)].groupby(["recording_id", "position"]).ngroups <= flagged > 0
    assert agreement.by_sound(store, lessons).flagged[0] >= (words.verdict == "different").sum()
