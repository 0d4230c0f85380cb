"""A student's own lesson, in plain words."""

import math
import uuid

import streamlit as st

from tongue.feedback.cues import CREDIT
from tongue.feedback.drills import built_in_texts, drills_for
from tongue.feedback.translation import _
from tongue.store.database import Store
from tongue.store.lesson import Lesson
from tongue.store.preferences import shows_ipa
from tongue.ui.shared.explaining import Explainer
from tongue.ui.shared.lesson_cues import word_cue
from tongue.ui.shared.matching import Matcher
from tongue.ui.shared.parts import component, text
from tongue.ui.shared.player import PlayerWording, player
from tongue.ui.shared.shell import link
from tongue.ui.shared.sound_names import sound_name
from tongue.ui.student import listening, markup
from tongue.ui.student.focus import Attempt, Focus, foci

STRETCH = 10
"""The most seconds that are played at once."""


class LessonView:
    def __init__(self, store: Store, lesson: Lesson) -> None:
        self.store, self.lesson, self.matcher = store, lesson, Matcher(store, lesson)
        self.explainer, self.foci = Explainer(store, lesson), foci(store, lesson)
        self._tap: str | None = None
        """Names the tap on a word that began this run. The reading's player, which is drawn next, plays at once."""

    def show_cards(self) -> None:
        st.html(markup.summary(self.lesson))
        if comments := markup.teachers_words(self.lesson):
            st.html(f'<section class="from-teacher">{comments}</section>')
        if chosen := self.foci:
            text(_("What to work on"), "h2")
            text(
                _("The moving pictures show only the tongue, with its tip on the right. For your lips, use a mirror."),
                style="quiet",
            )
            for number, focus in enumerate(chosen, 1):
                self._card(number, focus)
            if later := markup.later(self.store, self.lesson, chosen):
                st.expander(_("For later")).html(later)
            text(_(CREDIT), style="quiet")
        elif self.lesson.counts["different"]:
            text(_("No sound went wrong again and again. Tap a marked word below to see its tip."))

    def show_reading(self) -> None:
        text(_("Your whole reading"), "h2")
        if any(word.said for word in self.lesson.words):
            self._reading(opened=not self.foci)
        else:
            self._stretches()

    def _card(self, number: int, focus: Focus) -> None:
        lesson, key = self.lesson, f"focus-{self.lesson.id}-{number}"
        with st.container(border=True, key=key):
            st.html(markup.focus_title(lesson, number, focus))
            # Only the first is open, so that the page stays short on a phone.
            if number > 1 and not st.toggle(_("Show this tip"), key=f"open-{lesson.id}-{focus.sound}"):
                return
            st.html(markup.focus_advice(lesson, focus, self.explainer.of(focus.cue.topic)))
            st.html(listening.models(self.store, focus.cue.pair or focus.cue.words[:2]))
            attempts = [attempt for attempt in (focus.worst, focus.best) if attempt]
            # The first attempt has the model beside it.
            for index, column in enumerate(st.columns([2, 1]) if attempts else ()):
                if index < len(attempts):
                    with column:
                        self._attempt(focus, attempts[index], f"{key}-{index}", natives=1 - index)
            if sound := focus.worst.sound if focus.worst else focus.sound:
                link(
                    "pages/practise.py", _("Practise this sound aloud"), student=lesson.learner.speaker.id, sound=sound
                )
            if titles := drills_for(focus.cue.topic):
                with st.expander(_("More to read aloud")):
                    drills = markup.paragraphs((built_in_texts()[title] for title in titles), "drill")
                    st.html(f'<div class="drills" lang="en" translate="no">{drills}</div>')

    def _attempt(self, focus: Focus, attempt: Attempt, key: str, natives: int) -> None:
        st.html(markup.attempt_title(self.lesson, attempt, best=attempt is focus.best))
        self._play([attempt.position], markup.moment(self.lesson, attempt), key, natives)

    def _reading(self, *, opened: bool) -> None:
        """The text, and the word that was tapped. With nothing else on the page, it opens at the first sentence."""
        lesson, key = self.lesson, f"reading-{self.lesson.id}"
        text(_("Tap a word to hear it."), style="quiet")
        state = f"word-{key}"
        data = {"html": markup.passage(lesson, "button"), "selected": st.session_state.get(state)}
        tapped = component("passage", data, key=key, events=("word",)).get("word")
        if tapped and tapped["position"] in range(len(lesson.words)):
            st.session_state[state] = tapped["position"]
            self._tap = uuid.uuid4().hex
        position = st.session_state.get(state)
        if position is not None:
            with st.container(border=True):
                self._word(position, key)
        elif opened:
            first = next(i for i, word in enumerate(lesson.words) if word.said)
            self._play(self._sentence(first), lesson.words[first].start, key)

    def _word(self, position: int, key: str) -> None:
        lesson, verdict = self.lesson, self.lesson.verdict(position)
        word = lesson.words[position]
        title = _("“{word}”: {comment}", word=word.text, comment=_(markup.VERDICTS[verdict]))
        st.html(markup.heading(title, 3) + markup.paragraphs([lesson.review(position).comment], "comment"))
        sounds = lesson.flagged_sounds(position) or ("",)
        attempts = [Attempt(position, sound, flagged=verdict == "different") for sound in sounds]
        if word.said:
            whole = st.toggle(_("The whole sentence"), key=f"sentence-{key}")
            self._play(self._sentence(position) if whole else [position], markup.moment(lesson, attempts[0]), key)
        for attempt in attempts if verdict == "different" else ():
            cue = word_cue(self.store, lesson, position, attempt.sound)
            st.html(
                markup.paragraphs([sound_name(cue.topic, with_ipa=shows_ipa(self.store))], "advice")
                + markup.cue(cue, lesson, attempt)
            )

    def _sentence(self, position: int) -> list[int]:
        """The words of its sentence that were said, up to a stretch of them."""
        words, here = self.lesson.words, self.lesson.words[position]
        same = [i for i, word in enumerate(words) if word.said and word.sentence == here.sentence]
        start = max(words[same[0]].start, min(here.start - STRETCH / 2, words[same[-1]].end - STRETCH))
        return [i for i in same if i == position or start <= words[i].start < start + STRETCH]

    def _stretches(self) -> None:
        """For a recording with no word times."""
        duration, key = self.lesson.learner.duration, f"stretch-{self.lesson.id}"
        count = max(1, math.ceil(duration / STRETCH))
        part = st.pills(_("Part"), range(1, count + 1), default=1, required=True, key=key) if count > 1 else 1
        start = ((part or 1) - 1) * duration / count
        self._player(start, start + duration / count, [], start, key)

    def _play(self, positions: list[int], at: float, key: str, natives: int = 1) -> None:
        words = self.lesson.words
        self._player(words[positions[0]].start, words[positions[-1]].end, positions, at, key, natives)

    def _player(self, start: float, end: float, positions: list[int], at: float, key: str, natives: int = 1) -> None:
        words = [self.lesson.words[position] for position in positions]
        parts = listening.beside(self.matcher.parts(start, end, natives), words)
        wording = PlayerWording(_("Play"), _("Slow"), _("target"), _("The tongue: {}"))
        labels = [listening.label(part) for part in parts]
        player(self.store, parts, labels, at, key=f"player-{key}", wording=wording, tap=self._tap)
