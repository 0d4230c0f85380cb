"""What a sound is called on the pages, in the current language."""

from tongue.feedback import cues, diagnosis


def topic_for(sound: str) -> str:
    """The topic of the cue for a sound of the diagnosis."""
    return cues.ADDED if sound == diagnosis.ADDED else sound


def sound_name(sound: str, *, with_ipa: bool = False) -> str:
    """Its key word, such as ‘“th” as in “think”’, and then its IPA if that is wanted. A topic will do for `sound`."""
    name = cues.topic_name(topic_for(sound))
    return f"{name} /{sound.removeprefix('-')}/" if with_ipa and sound in cues.cue_book().sounds else name
