"""What a user should know about a result. A note is stored as a code with values, and worded when it is shown."""

from collections.abc import Iterable
from dataclasses import dataclass

_WORDING = {
    "as_written": "{0}",
    # The files
    "companion_left_out": "A contour file beside this recording was left out: it {0}.",
    "ends_early": "The file was not finished properly, so only its first {0:.1f} seconds could be used.",
    "tier_used": "The word times are from the TextGrid's tier “{0}”.",
    "textgrid_unused": "The TextGrid has no tier that holds one word in each interval, so it was not used.",
    "assumed_english": "No language was stated, so the TextGrid's words were taken to be English, by their spelling.",
    "assumed_other_language": "No language was stated, and by their spelling the TextGrid's words are not English, so "
    "they are judged against native recordings alone.",
    # The audio
    "noisy_audio": "The audio is too noisy to judge: record in a quieter room, with the microphone nearer the mouth.",
    "no_speech_model": "The audio has not been judged, because the speech model could not be downloaded.",
    # The pictures
    "faint_tongue": "The tongue is hard to see in most of this recording: use more gel, hold the probe firmly on the "
    "midline under the chin, and raise the gain until the surface is a bright line.",
    "partly_traced": "The {0} tracker follows only {1:.0%} of the tongue in this recording: do not rely on its "
    "contours, and use the keypoints tracker.",
    "not_ultrasound": "The picture does not look like ultrasound of a tongue, so only the audio has been used.",
    "audio_late": "The audio came {0:.2f} s later than the picture, and the two have been put in step.",
    "audio_early": "The audio came {0:.2f} s earlier than the picture, and the two have been put in step.",
    "no_offset_fits": "The tongue does not move in step with these words, so it has not been judged.",
    "frozen_picture": "The picture is frozen for {0:.1f} seconds, so the tongue has not been judged there.",
    "probe_moved": "The probe slipped or the zoom changed at {0:.1f} s, and that has been allowed for.",
    # The comparison
    "model_references": "The curves and peaks are against built-in models of native speakers, not against recordings.",
    "reference_unused": "{0} has none of the learner's words, so it was not used: it is of another text.",
    "peaks_from_distance": "With one reference, peaks come from distance alone.",
    "shipped_variation": "With one reference, verdicts use a shipped estimate of how much native speakers vary.",
    "carried_times": "Word times were carried over from another recording, so they are approximate.",
    "no_word_times": "There is no speech or TextGrid to give the words' times, so there are no verdicts.",
    "mixed_accents": "The references mix accents ({0}), which hides some differences.",
    "mixed_trackers": "These recordings were traced by different trackers, which adds differences of its own.",
    "differs_throughout": "This reading differs from the natives' throughout, which hides single words: check the "
    "probe's position.",
}

_QUOTING_NO_FILE = {"reference_unused", "mixed_accents"}


@dataclass(frozen=True)
class Note:
    code: str
    values: tuple[str | float, ...] = ()

    @property
    def is_private(self) -> bool:
        """Text from a file may name someone, so only a teacher sees a note that has any."""
        return self.code not in _QUOTING_NO_FILE and any(isinstance(value, str) for value in self.values)

    def __str__(self) -> str:
        return _WORDING[self.code].format(*self.values)


def public(notes: Iterable[Note]) -> tuple[Note, ...]:
    """Those that a researcher, a student or another school may see."""
    return tuple(note for note in notes if not note.is_private)
