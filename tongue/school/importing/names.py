"""What the names of a recording's file and folders say about its speaker, role and date."""

import re
from collections.abc import Container, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from tongue.io import images, roster
from tongue.io.folders import is_clutter, name_key
from tongue.io.roster import MAX_NAME, Role, role_named

_DATE = re.compile(r"(?<!\d)(\d{4})([-_.])(\d\d?)\2(\d\d?)(?!\d)")
_WORD = re.compile(r"[^\W\d_]+")
_OCCASIONS = """lesson lessons week day session term take retake trial attempt try part sentence sentences sent
recording recordings video videos clip img vid mov test pretest posttest pre post before after
export exports frames images ultrasound aaa data upload uploads archive download downloads new folder untitled files
レッスン 録音 動画"""
_TEXTS = "wolf the boy who cried word words list wordlist passage reading text audio sound speech"
_OCCASION_WORDS, _TEXT_WORDS = set(_OCCASIONS.split()), set(_TEXTS.split())
_CLASS = re.compile(r"(?:^|[\W_])(?:class|classes|group|cohort)(?:$|[\W\d_])|クラス")
_NUMBERED_OCCASION = re.compile(
    r"(?:^|[\s_-]+)(?:(?:lesson|week|day|session|take|trial|part|sentence)[\s_-]*\d+|retake[\s_-]*\d*)(?=$|[\s_-])",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"([^\W\d_][^\d]{2,}?)[\s_-]*\(?s?\d{1,2}\)?")
_PEOPLE = re.compile(r"student|learner|native|speaker|subject|participant|spk")


@dataclass(frozen=True)
class Place:
    """Where a recording lies."""

    outer: tuple[str, ...] = ()
    """The names of the class's own folder or zip, outermost first."""
    folders: tuple[str, ...] = ()
    """The folders between that and the recording."""
    stem: str = ""
    wrapped: bool = False
    """The first of `folders` is a zip, or holds everything in one, so it may be a class or one speaker."""
    garbled: bool = False
    """Names outside ASCII may have been decoded wrongly."""

    def inside(self, *folders: str) -> "Place":
        return replace(self, folders=(*self.folders, *folders))


@dataclass(frozen=True)
class Naming:
    """A speaker's name, or else a question with the name that each of its answers would give."""

    name: str = ""
    remark: str = ""
    question: str = ""
    answers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Known:
    """What is known beyond one recording's own place. Names are by their `name_key`."""

    listed: Mapping[str, str]
    """The names on the class list, also under their folders' names."""
    stored: Mapping[str, str]
    shared_stems: Container[str] = ()
    """The `numbered_stem`s that several short files have in common."""
    one_speaker: bool = False
    """Nothing in the whole folder names anyone, so the folder's own name may."""

    def spelling(self, name: str) -> str:
        return self.listed.get(name_key(name)) or self.stored.get(name_key(name), name)


def speaker_of(place: Place, known: Known) -> Naming:
    """A speaker is named by their folder, or else by their file. A name such as "lesson 1" is nobody's."""
    own = _without_occasion(place.stem)
    for name in (*place.folders, *map(_without_occasion, place.folders), place.stem, own):
        if name_key(name) in known.listed:
            return Naming(known.listed[name_key(name)])
    folders = [_name_in(folder, known) for folder in place.folders if _could_be_a_speaker(folder)]
    names_someone = _could_be_a_speaker(place.stem) and not _is_made_of(own, _TEXT_WORDS | _OCCASION_WORDS)
    files = [_name_in(place.stem, known)] if names_someone else []
    stored = [name for name in (*folders, *files) if name_key(name) in known.stored]
    if stored and (stored[0] in folders or place.wrapped):
        naming = Naming(stored[0])
    elif not folders:
        naming = _from_file(files[0], place, known) if files else _from_outside(place, known)
    elif len(folders) > 1:
        naming = _speaker_or_class(folders[0], folders[1])
    elif files and files != folders and (stored or place.wrapped or _is_made_of(folders[0], _TEXT_WORDS)):
        naming = _speaker_or_class(folders[0], files[0])
    else:
        naming = Naming(folders[0])
    if place.garbled and not naming.name.isascii():
        question = f"Is the name “{naming.name}” right? The zip's encoding cannot be told for sure, as it is not UTF-8."
        return Naming(question=question, answers={"It is right": naming.name})
    return replace(naming, name=naming.name[:MAX_NAME])


def role_of(place: Place) -> Role | None:
    """That of the nearest folder such as "natives" or "American native speakers"."""
    inner = place.folders[1:] if place.wrapped else place.folders
    return next(filter(None, map(_role_of_folder, reversed(inner))), None)


def role_around(place: Place) -> Role | None:
    """That of the whole folder or zip, if it is called just "natives" or "learners"."""
    return next(filter(None, map(role_named, reversed(_around(place)))), None)


def mentions_natives(place: Place) -> bool:
    """Whether the whole folder or zip has a name such as "class and natives"."""
    return any(_role_of_folder(name) == "native" for name in _around(place))


def _around(place: Place) -> tuple[str, ...]:
    return (*place.outer, *place.folders[:1]) if place.wrapped else place.outer


def sounds_native(name: str) -> bool:
    return bool(re.search(r"(?<![a-z])(?<!non-)(?<!non )(?:native|reference|teacher)(?![a-z])", name_key(name)))


def date_of(place: Place) -> date | None:
    """A date such as 2027-01-31 in the name of the file, or else of the nearest folder that has one."""
    for name in reversed((*place.outer[-1:], *place.folders, place.stem)):
        for year, _, month, day in _DATE.findall(name):
            with suppress(ValueError):
                return date(int(year), int(month), int(day))
    return None


def numbered_stem(place: Place) -> str:
    """For Aiko_2.mp4, "Aiko". Nothing for Student 2.mp4, where the number tells people apart."""
    found = _NUMBERED.fullmatch(_without_occasion(place.stem))
    return found[1] if found and not _PEOPLE.search(found[1].lower()) else ""


def is_class_folder(folder: Path) -> bool:
    """Whether a folder that holds everything in a zip is plainly a class, and not one speaker."""
    inner = [path for path in folder.iterdir() if not is_clutter(path)]
    subfolders = [path for path in inner if path.is_dir() and not _holds_images(path)]
    has_list = any(map(roster.is_named_as_a_list, inner))
    has_speakers = len(inner) > 1 and any(_could_be_a_speaker(path.name) for path in subfolders)
    return has_list or has_speakers or any(_role_of_folder(path.name) for path in subfolders)


def _holds_images(folder: Path) -> bool:
    return sum(path.suffix.lower() in images.SUFFIXES for path in folder.iterdir()) > 1


def _name_in(name: str, known: Known) -> str:
    return known.stored.get(name_key(name)) or known.spelling(_without_occasion(name))


def _from_file(name: str, place: Place, known: Known) -> Naming:
    if name_key(name) in known.stored:
        return Naming(name)
    if place.outer and (around := known.stored.get(name_key(place.outer[-1]))):
        return _speaker_or_class(around, name)
    if (stem := numbered_stem(place)) in known.shared_stems:
        question = f"Are the numbered files of “{stem}” one speaker's, or is each a speaker?"
        return Naming(question=question, answers={"One speaker": stem, "Each is a speaker": name})
    return Naming(name)


def _from_outside(place: Place, known: Known) -> Naming:
    """For a recording whose own name and folders name nobody."""
    for folder in (place.stem, *reversed(place.folders)):
        if name_key(folder) in ("learner", "student", "native", "native speaker", "reference"):
            return Naming(folder, remark=f"Nothing else names the speaker, so they are called “{folder}”.")
    around = place.outer[-1] if place.outer and known.one_speaker else ""
    if around and _could_be_a_speaker(around) and not _is_made_of(around, _TEXT_WORDS | _OCCASION_WORDS):
        return Naming(_name_in(around, known), remark=f"The speaker is named after “{around}”.")
    return Naming(question="Who is the speaker? Neither the file nor a folder is named after one.")


def _speaker_or_class(folder: str, inner: str) -> Naming:
    question = f"Is “{folder}” one speaker, or a folder of speakers?"
    return Naming(question=question, answers={"One speaker": folder, "A folder of speakers": inner})


def _role_of_folder(name: str) -> Role | None:
    key = name_key(name)
    if re.search(r"non\W?native", key):
        return "learner" if key.endswith("s") else None
    plurals = re.findall(r"(?<![a-z])(?:natives|native[\s_-]speakers|learners|students)(?![a-z])", key)
    roles = {role_named(word) for word in plurals}
    return role_named(name) or (roles.pop() if len(roles) == 1 else None)


def _could_be_a_speaker(name: str) -> bool:
    """Not a role, a class, a date or an occasion. A bare number can be a student's."""
    rest = _without_occasion(name)
    if not rest or _role_of_folder(rest) or _CLASS.search(name_key(rest)):
        return False
    is_time_of_day = bool(_DATE.search(name)) and not _WORD.search(rest) and len(re.findall(r"\d+", rest)) > 1
    return not (_is_made_of(rest, _OCCASION_WORDS) or is_time_of_day)


def _is_made_of(name: str, vocabulary: set[str]) -> bool:
    words = _WORD.findall(name_key(name))
    return bool(words) and vocabulary.issuperset(words)


def _without_occasion(name: str) -> str:
    """The name without its date or take: Aiko, for "Aiko 2027-01-11 sentence 3"."""
    rest = _NUMBERED_OCCASION.sub("", _DATE.sub(" ", name))
    return " ".join(rest.split()).strip(" _-,") if rest != name else " ".join(name.split())
