"""The Practise page: choose a sound and a word, say it again and again, and read how the sound is made."""

from collections.abc import Sequence
from html import escape
from itertools import islice

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tongue.feedback.cues import CREDIT, Cue, cue_book, cue_for
from tongue.feedback.drills import built_in_texts, drills_for
from tongue.feedback.translation import _, current_language
from tongue.live.drills import drill_of, sounds_to_practise
from tongue.live.practice import MINUTES_AT_A_TIME, TRIES_A_DAY
from tongue.store.attempts import KEPT, kept_attempts, load_try
from tongue.store.comparisons import load_lesson, released_lesson
from tongue.store.cues import class_cues
from tongue.store.database import Store
from tongue.store.lesson import Lesson
from tongue.store.preferences import shows_ipa
from tongue.store.speakers import Speaker
from tongue.ui.live.devices import devices_data
from tongue.ui.live.hearing import explain_missing_voices, listening_drill, model_data
from tongue.ui.live.tries import clip_before
from tongue.ui.shared.lesson_cues import sound_cue
from tongue.ui.shared.mouth import mouth
from tongue.ui.shared.parts import component, packed
from tongue.ui.shared.sound_names import sound_name

_MOST_WORDS, _MOST_PAIRS, _MOST_OWN_TARGETS = 8, 4, 3


def practise(store: Store, student: Speaker, columns: Sequence[DeltaGenerator], *, teacher: bool) -> None:
    """The sounds of the student's lessons come first, and then every other. A student sees only released lessons.

    The choices of a sound and a word go in the two `columns`.
    """
    lessons = sounds_to_practise(store, student.id, released_only=not teacher)
    sounds = [sound for sound in dict.fromkeys([*lessons, *cue_book().sounds]) if sound in cue_book().sounds]
    left, right = columns
    names = {sound: sound_name(sound, with_ipa=shows_ipa(store)) for sound in sounds}
    sound = left.selectbox(_("Sound"), sounds, _asked("sound", sounds), names.__getitem__, f"sound-{student.id}")
    lesson = None
    if stored := lessons.get(sound):
        lesson = load_lesson(store, stored.comparison_id or 0) if teacher else released_lesson(store, stored)
    cue = sound_cue(store, lesson, sound) if lesson else cue_for(sound, edits=class_cues(store, current_language()))
    modes = {"say": _("Say it"), "listen": _("Which did you hear?")}
    mode = st.segmented_control(
        _("Drill"),
        modes,
        default="say",
        required=True,
        format_func=modes.__getitem__,
        label_visibility="collapsed",
        key="mode",
    )
    explain_missing_voices(teacher=teacher)
    if mode == "listen":
        listening_drill(store, student.id, sound, _pairs_for(sound, cue))
    else:
        _speaking_drill(store, student, sound, _words_for(sound, cue, lesson), lesson, right, teacher=teacher)


def _speaking_drill(
    store: Store,
    student: Speaker,
    sound: str,
    offered: list[str],
    lesson: Lesson | None,
    column: DeltaGenerator,
    *,
    teacher: bool,
) -> None:
    chosen = column.selectbox(
        _("Word, or two words in turn"),
        offered,
        _asked("word", offered),
        key=f"word-{student.id}-{sound}",
        accept_new_options=teacher,
    )
    words = [word.strip().lower() for word in (chosen or "").split("/")]
    drill = drill_of(sound, words)
    data = devices_data(teacher=teacher) | {
        "drill": {"student": student.id, "sound": sound, "words": words, "language": current_language()},
        "name": student.name if teacher else None,
        "letters": [prompt.word.phones[prompt.phone].letters for prompt in drill.prompts] if drill else [],
        "howTo": [_how_it_is_made(store, prompt.sound) for prompt in drill.prompts] if drill else [],
        "models": [model_data(store, prompt.word.text) for prompt in drill.prompts] if drill else [],
        "before": clip_before(store, student.id, sound, words[0], lesson),
        "ownTargets": _own_targets(store, student, sound) if teacher else [],
        "phrases": _phrases(),
    }
    component("live/practise", packed(data), key="practiser")
    if not teacher:
        st.caption(
            _(
                "You can practise for {minutes} minutes at a time, and make {tries} tries a day. Your teacher can see "
                "your results, and the audio of up to {kept} tries is kept on your school’s computer.",
                minutes=MINUTES_AT_A_TIME,
                tries=TRIES_A_DAY,
                kept=KEPT,
            )
        )


def _asked(name: str, options: list[str]) -> int:
    """The index of the option that the page's address names, else of the first."""
    asked = st.query_params.get(name, "").lower()
    return options.index(asked) if asked in options else 0


def _words_for(sound: str, cue: Cue, lesson: Lesson | None) -> list[str]:
    """The lesson's flagged words, the cue's easy ones, then minimal pairs."""
    flagged = [lesson.words[at].text.lower() for at in lesson.instances(sound, "different")] if lesson else []
    words = [word for word in dict.fromkeys([*flagged, *cue_book().sounds[sound].words]) if drill_of(sound, [word])]
    return [*words[:_MOST_WORDS], *map(" / ".join, _pairs_for(sound, cue)[:_MOST_PAIRS])]


def _pairs_for(sound: str, cue: Cue) -> list[tuple[str, ...]]:
    """Minimal pairs, each with the word that has the sound first."""
    lines = [line.split(", ") for title in drills_for(sound)[:1] for line in built_in_texts()[title].splitlines()]
    confused = [confusion.pair for confusion in cue_book().confusions]
    either_way = dict.fromkeys(
        map(tuple, [cue.pair, *lines, *(line[::-1] for line in lines), *([] if lines else confused)])
    )
    return [pair for pair in either_way if len(pair) == 2 and drill_of(sound, pair)]


def _own_targets(store: Store, student: Speaker, sound: str) -> list[tuple[int, str]]:
    """The latest good tries at the sound that have pictures."""
    good = (one for one in reversed(kept_attempts(store, student.id, sound)) if one.verdict == "ok")
    filmed = (one for one in good if load_try(store, one).shows(sound))
    return [(one.id, f"“{one.word}”, {one.made_at:%d %b %H:%M}") for one in islice(filmed, _MOST_OWN_TARGETS)]


def _how_it_is_made(store: Store, sound: str) -> str:
    """HTML, which the page shows while a word with this sound is asked for."""
    cue = cue_for(sound, edits=class_cues(store, current_language()))
    credit = "" if cue.edited else f'<p class="tongue quiet">{escape(_(CREDIT))}</p>'
    return f'<div class="live-sketch">{mouth(sound)}</div><div><p class="tongue">{escape(cue.how)}</p>{credit}</div>'


def _phrases() -> dict[str, str]:
    return {
        "say": _("Say this word. Wait a moment, and say it again."),
        "pause": _("Pause"),
        "resume": _("Go on"),
        "paused": _("Not listening."),
        "unheard": _("That did not sound like this word, so it was not counted."),
        "cutOff": _("Tongue missed the start of that try, so it was not counted. Say it again."),
        "tooMany": _("Many tries are waiting, so that one was not counted. Wait for the results, then go on."),
        "tally": _("Good tries: {good} of {all}"),
        "try": _("Try {number}"),
        "play": _("Play"),
        "target": _("target"),
        "picture": _("The tongue: {}"),
        "ok": _("good"),
        "different": _("not yet"),
        "unclear": _("not sure"),
    }
