"""The exports, read by the programs that they are for."""

import os
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from tests.research.study import AFTER, BEFORE, TEXT, lesson_of
from tongue.io.tables import as_csv, long_csv
from tongue.io.textgrid import write_words
from tongue.school.studies.long_form import long_form
from tongue.school.studies.selection import EVERYONE, Selection, results
from tongue.store.recordings import load_reading
from tongue.store.speakers import edit_speaker
from tongue.ui.research.trackers import textgrid

GUIDE = (Path(__file__).parents[2] / "docs" / "researchers.md").read_text("utf-8")

PRAAT_SCRIPT = """
form Tiers
    sentence path
endform
Read from file: path$
tiers = Get number of tiers
for tier to tiers
    name$ = Get tier name: tier
    intervals = Get number of intervals: tier
    for interval to intervals
        label$ = Get label of interval: tier, interval
        start = Get start time of interval: tier, interval
        if label$ <> ""
            appendInfoLine: name$, tab$, label$, tab$, start
        endif
    endfor
endfor
"""


def run(folder, *command):
    variables = os.environ | {"LC_ALL": "C.UTF-8"}
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def in_r(tmp_path):
    if not shutil.which("Rscript"):
        pytest.skip("R is not installed: Debian has it as r-base-core and r-cran-mgcv.")

    def evaluate(script):
        (tmp_path / "script.R").write_text(script, "utf-8")
        return run(tmp_path, "Rscript", "script.R")

    if evaluate('cat(nzchar(system.file(package = "mgcv")))') != "TRUE":
        pytest.skip("R has no mgcv: Debian has it as r-cran-mgcv.")
    return evaluate


def test_r_fits_the_guides_gam_and_finds_the_planted_change(study, tmp_path, in_r):
    aiko = Selection(speakers=(lesson_of(study, "Aiko").speaker.id,))
    (tmp_path / "study.csv").write_bytes(long_csv(long_form(study, aiko.lessons(study))))
    [example] = re.findall(r"```r\n(.*?)```", GUIDE, re.DOTALL)
    answer = in_r(f'{example}\ncat("\\n", nrow(r), levels(r$day), summary(model)$s.pv[2], summary(model)$r.sq)')
    rows, first, latest, chance, explained = answer.splitlines()[-1].split()
    assert (int(rows), first, latest) == (2 * 6 * 11, str(BEFORE), str(AFTER))
    assert float(chance) < 0.001 and float(explained) > 0.8


def test_r_reads_each_column_as_its_type_from_a_compressed_export(study, tmp_path, in_r):
    edit_speaker(study, lesson_of(study, "Botan").speaker, "Botan", "日本語", cohort='a, "b"')
    lessons = EVERYONE.lessons(study)
    (tmp_path / "study.csv.gz").write_bytes(long_csv(long_form(study, lessons, moments=3), compressed=True))
    (tmp_path / "words.csv").write_bytes(as_csv(results(study, "words", lessons)))
    answer = in_r(
        """d <- read.csv("study.csv.gz", na.strings = ""); w <- read.csv("words.csv")
        stopifnot(names(d)[1] == "speaker", is.logical(d$flagged), is.logical(d$simulated), is.logical(w$flagged))
        stopifnot(sapply(d[c("X", "Y", "angle", "radius", "confidence", "score", "time", "point")], is.numeric))
        stopifnot(!anyNA(as.Date(d$recorded_on)), "日本語" %in% d$first_language, 'a, "b"' %in% d$group)
        cat(length(unique(d$speaker)), sort(unique(d$proportion)), "θ" %in% d$ipa)"""
    )
    assert answer == "7 0 0.5 1 TRUE"


@pytest.mark.skipif(not shutil.which("praat"), reason="Praat is not installed: Debian has it as praat.")
def test_praat_opens_the_textgrids(study, tmp_path):
    def tiers(name):
        (tmp_path / "read.praat").write_text(PRAAT_SCRIPT)
        found = {}
        for line in run(tmp_path, "praat", f"--pref-dir={tmp_path}", "--run", "read.praat", name).splitlines():
            tier, label, start = line.split("\t")
            found.setdefault(tier, []).append((label, float(start)))
        return found

    for name, names in (("Botan", ["words", "phones", "verdicts"]), ("Native 1", ["words", "phones"])):
        stored = lesson_of(study, name)
        (tmp_path / "lesson.TextGrid").write_bytes(textgrid(study, stored))
        found, words = tiers("lesson.TextGrid"), load_reading(study, stored).words
        assert list(found) == names
        assert [label for label, _ in found["words"]] == TEXT.split()
        assert [start for _, start in found["phones"]] == pytest.approx([p.start for w in words for p in w.phones])
    odd = [replace(word, text=text) for word, text in zip(words, ('say "ah"', "日本語", "café’s"), strict=False)]
    write_words(tmp_path / "odd.TextGrid", odd, 5)
    assert [label for label, _ in tiers("odd.TextGrid")["words"]] == [word.text for word in odd]
