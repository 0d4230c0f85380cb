"""All that the desk shows of a lesson, but for pictures and audio."""

from collections import Counter
from functools import cached_property
from typing import Any

import numpy as np

from tongue.explanation.contrast import state_of
from tongue.feedback.cues import topic_name
from tongue.speech.phones import ipa
from tongue.store import corrections, decisions
from tongue.store.database import Store
from tongue.store.diagnoses import lesson_diagnoses
from tongue.store.lesson import Lesson
from tongue.store.recordings import load_reading
from tongue.store.sets import possible_references, reference_sets
from tongue.trajectories.results import STREAMS, Curves, Peak
from tongue.ui.review import findings
from tongue.ui.review.actions import text_stamp
from tongue.ui.review.scenes import CONTEXT, LessonScenes, stretches_of
from tongue.ui.shared import wording
from tongue.ui.shared.explaining import Explainer
from tongue.ui.shared.lesson_cues import sound_cue
from tongue.ui.shared.shell import distinct

_FEATURES = {"contour": "Contour", "mutis": "MUTIS"}

Data = dict[str, Any]


class Overview:
    def __init__(self, store: Store, lesson: Lesson, asked_sound: str | None = None) -> None:
        """`asked_sound` is the one to open with."""
        self.store, self.lesson, self.result = store, lesson, lesson.comparison
        self.scenes, self.explainer = LessonScenes(lesson), Explainer(store, lesson, for_teacher=True)
        self.asked_sound = asked_sound if asked_sound in lesson.tally else None

    def data(self) -> Data:
        lesson = self.lesson
        return {
            "recording": lesson.learner.id,
            "version": self.version,
            "text_stamp": text_stamp(lesson),
            "duration": lesson.learner.duration,
            "summary": findings.headline(lesson),
            "flagged": lesson.counts["different"],
            "comment": lesson.learner.comment,
            "words": [self._word(position) for position in range(len(lesson.words))],
            "sounds": self.sounds,
            "contrasts": self._contrasts(),
            "stretches": self.stretches,
            "peaks": [self._peak(rank, peak) for rank, peak in enumerate(self.result.peaks)],
            "curves": _curves(self.result.curves, wording.reference_names(lesson)),
            "comparing": self._comparing(),
            "corrected": list(corrections.corrected_frames(self.store, lesson.learner.id)),
            "asked_sound": self.asked_sound,
            "opening": self.opening,
            "verdicts": findings.VERDICTS,
            "context": CONTEXT,
            "shortest": corrections.SHORTEST_WORD,
            "longest_comment": decisions.MAX_COMMENT,
        }

    @cached_property
    def version(self) -> str:
        """Changes whenever the curves or the clips would."""
        used = [one and (one.media, one.revision) for one in (self.lesson.learner, *self.lesson.references)]
        return str([self.lesson.learner.id, used, self.result.method, self.result.version])

    @cached_property
    def opening(self) -> Data:
        """The focus that the desk starts with: the sound that matters most, else the highest peak."""
        for sound in sorted(self.sounds, key=lambda sound: sound["sound"] != self.asked_sound):
            for position in (*(instance["position"] for instance in sound["instances"]), *sound["fine"]):
                return {
                    "sound": sound["sound"],
                    "position": position,
                    "scene": self.scenes.of_word(position, sound["sound"]),
                }
        for peak in self.result.peaks[:1]:
            return {"peak": 0, "position": peak.word, "scene": self.scenes.of_peak(peak)}
        for position in (i for i, word in enumerate(self.lesson.words) if word.said):
            return {"position": position, "scene": self.scenes.of_word(position)}
        return {"scene": self.stretches[0]["scene"]}

    @cached_property
    def sounds(self) -> list[Data]:
        """Those that Tongue or the teacher flagged, dismissed or not, and the targets. Habits come first."""
        lesson, positions = self.lesson, range(len(self.lesson.words))
        raised: dict[str, list[int]] = {sound: [] for sound in (*lesson.learner.targets, self.asked_sound) if sound}
        for position in positions:
            sounds = {*lesson.suspected_sounds(position), *lesson.flagged_sounds(position)}
            if not sounds and "different" in (lesson.verdict(position), self.result.words[position].verdict):
                sounds = {""}
            for sound in sounds:
                raised.setdefault(sound, []).append(position)
        ranked = [
            *(sound for sound in lesson_diagnoses(self.store, lesson) if sound in lesson.tally),
            *lesson.tally,
            "",
        ]
        return [self._sound(sound, raised[sound]) for sound in dict.fromkeys(ranked) if sound in raised]

    def _sound(self, sound: str, positions: list[int]) -> Data:
        lesson = self.lesson
        instances = [
            {"position": i, "decision": lesson.decision(i, sound or None), "scene": self.scenes.of_word(i, sound)}
            for i in positions
        ]
        shared = {"sound": sound, "instances": instances, "target": sound in lesson.learner.targets}
        if not sound:
            flagged = Counter(map(lesson.verdict, positions))["different"]
            judged = lesson.counts["different"] + lesson.counts["ok"]
            return shared | {"name": "whole words", "flagged": flagged, "judged": judged, "fine": []}
        cue = sound_cue(self.store, lesson, sound)
        return shared | {
            "name": topic_name(sound),
            "flagged": lesson.tally[sound].flagged,
            "judged": lesson.tally[sound].judged,
            "fine": sorted({*lesson.instances(sound, "ok")} - {*positions}),
            "finding": cue.heard,
            "shown": self.explainer.of(sound),
            "cue": cue.how,
        }

    def _contrasts(self) -> list[Data]:
        """The pairs that are in each state, each with its explanation and a word to show beside that."""

        def pair(one: str, other: str) -> Data:
            positions = (i for i, word in enumerate(self.lesson.words) if word.said and one in self.lesson.sounds(i))
            return {"name": f"{one} / {other}", "shown": self.explainer.of(one, other), "position": next(positions, 0)}

        return [
            {"state": state, "opening": opening, "pairs": pairs}
            for state, opening in findings.CONTRASTS.items()
            if (pairs := [pair(*map(ipa, one.phones)) for one in self.result.contrasts if state_of(one) == state])
        ]

    @cached_property
    def stretches(self) -> list[Data]:
        """The whole recording in pieces, if it has no words to click."""
        if any(word.said for word in self.lesson.words):
            return []
        scenes = stretches_of(load_reading(self.store, self.lesson.learner), self.lesson.learner.duration)
        return [{"label": f"{max(0, scene.start):.0f}–{scene.end:.0f} s", "scene": scene} for scene in scenes]

    def _word(self, position: int) -> Data:
        lesson, judgement = self.lesson, self.result.words[position]
        word, flagged = judgement.word, lesson.flagged_sounds(position)
        suspected, scene = lesson.suspected_sounds(position), self.scenes.of_word(position)
        room = self.scenes.room(position)
        by_hand = {*flagged} - {*suspected}
        return {
            "position": position,
            "text": word.text,
            "sentence": word.sentence,
            "said": word.said,
            "start": word.start,
            "end": word.end,
            "scene": scene,
            "room": room,
            "can_be_placed": not word.said and room[0] <= scene.start < scene.end <= room[1],
            "doubtful": findings.is_doubtful(lesson, position),
            "moved": lesson.review(position).moved,
            "verdict": lesson.verdict(position),
            "decision": lesson.decision(position),
            "standing": findings.standing(lesson, position),
            "finding": findings.of_word(lesson, position),
            "durations": findings.durations(judgement),
            "comment": lesson.review(position).comment,
            "cue": lesson.own_cue(position),
            "sounds": [{"sound": s, "flagged": s in flagged, "found": s in suspected} for s in lesson.sounds(position)],
            "phones": [
                {"ipa": ipa(one.phone.symbol), "start": one.phone.start, "end": one.phone.end}
                | {"flagged": one.sound in by_hand or (one.flagged and one.sound in flagged)}
                for one in judgement.phones
            ],
        }

    def _peak(self, rank: int, peak: Peak) -> Data:
        scene = self.scenes.of_peak(peak)
        place = {"rank": rank, "position": peak.word, "time": peak.time, "scene": scene}
        return place | {"value": peak.value, "beyond_natives": peak.beyond_natives}

    def _comparing(self) -> Data:
        lesson, method = self.lesson, self.result.method
        natives = {r.id: r for r in (*possible_references(self.store, lesson.learner), *lesson.remaining_references)}
        sets = [([n for n in one.members if n in natives], one.label()) for one in reference_sets(self.store)]
        return {
            "now": vars(method) | {"references": [reference.id for reference in lesson.remaining_references]},
            "features": list(_FEATURES.items()) if len(self.result.curves.times) else [],
            "streams": STREAMS,
            "natives": list(distinct({number: one.speaker.label() for number, one in natives.items()}).items()),
            "sets": [(members, label) for members, label in sets if members],
        }


def _curves(curves: Curves, names: list[str]) -> Data:
    """Rounded to what a screen can show. There is a correlation only with two references or more."""
    largest = np.max(curves.distances, initial=0, where=np.isfinite(curves.distances)) or 1
    digits = 3 - int(np.floor(np.log10(largest)))
    return {
        "names": names,
        "times": curves.times.round(3),
        "distances": curves.distances.round(digits),
        "error": curves.error.round(digits),
        "correlation": curves.correlation.round(2) if np.isfinite(curves.correlation).any() else [],
    }
