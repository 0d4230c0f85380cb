"""Stored comparisons. Each is kept whole in a media folder, and its words and peaks go in tables to be queried."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from tongue.core.errors import TongueError
from tongue.feedback.results import VERSION, Comparison, Judgement
from tongue.store import media
from tongue.store.corrections import Review, reviews
from tongue.store.database import Store
from tongue.store.recordings import Stored, recordings, update
from tongue.store.removal import delete_comparisons
from tongue.trajectories.results import Method


@dataclass(frozen=True, eq=False)
class Lesson:
    """A comparison with the teacher's review."""

    id: int | None
    """None until it is stored."""
    learner: Stored
    references: list[Stored | None]
    """None for one that has been deleted."""
    comparison: Comparison
    reviews: dict[int, Review]
    outdated: bool
    """Whether a recording has been corrected or analysed again since."""

    @property
    def remaining_references(self) -> list[Stored]:
        return [r for r in self.references if r]

    def review(self, position: int) -> Review:
        return self.reviews.get(position, Review())

    def verdict(self, position: int) -> str:
        """The verdict, unless the teacher has overruled it."""
        decided = {"confirmed": "different", "dismissed": "ok"}
        return decided.get(self.review(position).decision or "", self.comparison.words[position].verdict)

    @property
    def to_practise(self) -> list[int]:
        """The positions of the flagged words: those that the teacher confirmed first, then the most different."""
        words = self.comparison.words
        flagged = [i for i in range(len(words)) if self.verdict(i) == "different"]
        return sorted(flagged, key=lambda i: (self.review(i).decision is None, -(words[i].score or 0)))


_MADE_FROM = """
    SELECT c.id, c.recording_id, c.revision, features, stream, version, media,
        list(r.recording_id ORDER BY position) AS reference_ids, list(r.revision ORDER BY position) AS revisions
    FROM comparisons c JOIN comparison_references r ON r.comparison_id = c.id
"""


def made_of(store: Store, learner: Stored, references: Sequence[Stored]) -> dict[Method, tuple[int, bool]]:
    """The id of each method's comparison of these recordings, and whether they are unchanged since."""
    wanted, found = {r.id: r.revision for r in references}, {}
    for row in store.rows(f"{_MADE_FROM} WHERE c.recording_id = ? GROUP BY ALL", learner.id):
        used = dict(zip(row.reference_ids, row.revisions, strict=True))
        if row.version == VERSION and set(used) == set(wanted):
            found[Method(row.features, row.stream)] = row.id, used == wanted and row.revision == learner.revision
    return found


def outdated(store: Store) -> list[tuple[int, list[int], Method]]:
    """What to compare again because a recording was corrected. One that has lost a reference stays as it was."""
    rows = store.rows(
        f"""{_MADE_FROM} WHERE version = ? AND c.id IN (
            SELECT c.id FROM comparisons c JOIN recordings r ON r.id = recording_id AND r.revision <> c.revision
            UNION SELECT c.comparison_id FROM comparison_references c
            JOIN recordings r ON r.id = recording_id AND r.revision <> c.revision
        ) GROUP BY ALL ORDER BY c.id DESC""",
        VERSION,
    )
    return [
        (r.recording_id, r.reference_ids, Method(r.features, r.stream)) for r in rows if None not in r.reference_ids
    ]


def save_comparison(store: Store, lesson: Lesson, *, shown: bool) -> int:
    """Store it in place of any of the same recordings by the same method. `shown` makes it the lesson's own."""
    learner, references, result = lesson.learner, lesson.remaining_references, lesson.comparison
    with store.staging() as scratch:
        media.save(scratch / "result" / media.COMPARISON, result)
        with store.transaction():
            if {learner.id, *(r.id for r in references)} - {row.id for row in store.rows("SELECT id FROM recordings")}:
                raise TongueError("A recording was deleted while it was being compared.")
            earlier = made_of(store, learner, references).get(result.method)
            number = earlier[0] if earlier else store.new_id()
            if earlier:
                delete_comparisons(store, [number])
            _insert(store, number, learner, references, result, store.keep(scratch / "result"))
            if shown:
                update(store, learner.id, comparison_id=number)
    return number


def _insert(
    store: Store, number: int, learner: Stored, references: Sequence[Stored], result: Comparison, folder: str
) -> None:
    made = {
        "revision": learner.revision,
        "tracker": learner.tracker,
        "version": result.version,
        "made_at": datetime.now(),
    }
    row = {"id": number, "recording_id": learner.id, "notes": result.notes, "media": folder}
    store.insert("comparisons", [row | made | vars(result.method)])
    tables: dict[str, list[dict[str, object]]] = {
        "comparison_references": [
            {"position": i, "recording_id": r.id, "revision": r.revision} for i, r in enumerate(references)
        ],
        "words": [_word_row(position, judgement) for position, judgement in enumerate(result.words)],
        "peaks": [
            {"rank": rank, "time": p.time, "frame": p.frame, "value": p.value, "position": p.word}
            | {"reference_frames": [match and match[1] for match in p.matches]}
            for rank, p in enumerate(result.peaks, 1)
        ],
    }
    for table, rows in tables.items():
        store.insert(table, [{"comparison_id": number} | row for row in rows])


def _word_row(position: int, judgement: Judgement) -> dict[str, object]:
    word, advice = judgement.word, judgement.advice
    return {
        "position": position,
        "sentence": word.sentence + 1,
        "word": word.text,
        "start_time": word.start if word.said else None,
        "end_time": word.end if word.said else None,
        "native_duration": judgement.native_duration,
        "score": judgement.score,
        "verdict": judgement.verdict,
        "sounds": [phone.sound for phone in judgement.phones if phone.verdict != "unclear"],
        "flagged_sounds": [phone.sound for phone in judgement.phones if phone.flagged],
        "part": advice and (advice.part or None),
        "direction": advice and (advice.direction or None),
    }


def load_lesson(store: Store, number: int) -> Lesson:
    with store.unchanging():  # so that it is not replaced between its row and its file
        rows, known = store.rows(f"{_MADE_FROM} WHERE c.id = ? GROUP BY ALL", number), recordings(store)
        if not rows:
            raise TongueError("That comparison has been deleted.")
        row = rows[0]
        result = media.load(store.media / row.media / media.COMPARISON, Comparison)
    reviewed = reviews(store, row.recording_id, [judgement.word for judgement in result.words])
    used = zip([row.recording_id, *row.reference_ids], [row.revision, *row.revisions], strict=True)
    changed = any(i in known and known[i].revision != revision for i, revision in used)
    return Lesson(number, known[row.recording_id], [known.get(i) for i in row.reference_ids], result, reviewed, changed)
