"""From the files, the class list, the store and the teacher's corrections to a table, and from that to a job."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from tongue.core.options import Options, Setup
from tongue.io.folders import name_key
from tongue.io.roster import MAX_NAME, Listed, Person, Role
from tongue.io.text import natural_order
from tongue.school.importing import grouping, names
from tongue.school.importing.entries import ClassList, Entry, Survey
from tongue.school.importing.rows import Correction, Plan, Question, Row
from tongue.school.intake import Addition
from tongue.school.jobs import Job
from tongue.school.outcomes import Failure
from tongue.store.speakers import Speaker

_ROLE_ANSWERS = {"Learner": "learner", "Native speaker": "native"}
_LONGEST_SENTENCE_SECONDS = 30


def make_plan(
    survey: Survey,
    stored: Sequence[Speaker] = (),
    options: Options = Options(),
    corrections: Mapping[str, Correction] | None = None,
    owners: Mapping[str, Speaker] | None = None,
) -> Plan:
    """A row for every entry. `corrections` are by the name of an entry or of a class list, and `owners` are as
    `owners.owners_of` gives them."""
    said = defaultdict(Correction, corrections or {})
    lists = _checked([one for one in survey.lists if said[one.name].use])
    listed = _listed(lists)
    in_store = {name_key(speaker.name): speaker for speaker in stored if not speaker.simulated}
    known = _known(survey.entries, listed, in_store)
    for name, owner in _corrected_before(survey.entries, owners or {}, known).items():
        if not said[name].speaker:
            said[name] = replace(said[name], speaker=owner.name, role=said[name].role or owner.role)
    rows = [_row(entry, said[entry.name], known, options) for entry in sorted(survey.entries, key=_reading_order)]
    for row in rows:
        if owners and row.entry.name in owners:
            row.remarks.append(f"This file is already stored, as a recording of {owners[row.entry.name].name}.")

    by_speaker = defaultdict[str, list[Row]](list)
    for row in rows:
        if row.use and row.speaker:
            by_speaker[name_key(row.speaker)].append(row)
    natives_are_marked = any(names.role_of(row.entry.place) == "native" for row in rows) or any(
        line.person.role == "native" for line in listed.values()
    )
    for key, own in by_speaker.items():
        own_said, line = [said[row.entry.name] for row in own], listed.get(key)
        role = _role(own, next((one.role for one in own_said if one.role), None), line, in_store.get(key))
        _settle_person(own, own_said, line, role or _unstated_role(own, line, natives_are_marked), key not in in_store)
        _settle_lessons(own, said)
        if listed and key not in listed and key not in in_store:
            own[0].remarks.append(f"{own[0].speaker} is not on the class list.")
    mentioned = {name_key(row.speaker) for row in rows if row.use}
    people = {name_key(line.person.name): _as_stored(line, in_store) for line in listed.values()}
    return Plan(rows, lists, [person for key, person in people.items() if key not in mentioned])


def job_for(plan: Plan, title: str, options: Options = Options(), reference_set: str = "", cohort: str = "") -> Job:
    """The lessons that are ready. A file that cannot be used, or still has a question, is among its failures.

    `cohort` is the study group of the learners who have none.
    """

    def grouped(person: Person) -> Person:
        return replace(person, cohort=person.cohort or cohort) if person.role == "learner" else person

    additions = []
    for first, *others in plan.lessons():
        assert first.person is not None
        setup = next((row.setup for row in (first, *others) if row.setup != Setup()), Setup())
        rate = next((row.rate for row in (first, *others) if row.rate), None)
        own = replace(options, text=first.text, rate=rate, setup=setup)
        path, more = str(first.entry.path), tuple(str(row.entry.path) for row in others)
        additions.append(
            Addition(path, grouped(first.person), first.recorded_on, own, reference_set, more, first.joins)
        )
    left_out = []
    for row in plan.rows:
        causes = [question.sentence for question in row.questions] if row.use else []
        if causes:
            left_out.append(Failure(" ".join([f"{row.entry.name} was left out.", *causes]), file=row.entry.path.name))
        elif row.entry.problem and not row.entry.harmless:
            left_out.append(Failure(row.entry.problem, row.speaker, row.entry.path.name))
    return Job(title, additions, list(map(grouped, plan.unrecorded)), left_out=left_out)


def _reading_order(entry: Entry) -> tuple[str, bool, str]:
    folder, _, name = entry.name.rpartition("/")
    return natural_order(folder), grouping.is_retake(entry), natural_order(name.rpartition(".")[0] or name)


def _checked(lists: Sequence[ClassList]) -> list[ClassList]:
    """A list that contradicts an earlier one has that as its problem."""
    first: dict[str, tuple[Listed, str]] = {}
    checked = []
    for one in lists:
        clashes = [key for key, line in one.people.items() if first.setdefault(key, (line, one.name))[0] != line]
        if clashes:
            problem = f"{one.name} and {first[clashes[0]][1]} disagree about {one.people[clashes[0]].person.name}."
            one = ClassList(one.name, {}, problem)
        checked.append(one)
    return checked


def _known(entries: Sequence[Entry], listed: Mapping[str, Listed], in_store: Mapping[str, Speaker]) -> names.Known:
    usable = [entry for entry in entries if not entry.problem]
    stems = Counter(names.numbered_stem(entry.place) for entry in usable if entry.duration < _LONGEST_SENTENCE_SECONDS)
    known = names.Known(
        listed={key: line.person.name for key, line in listed.items()},
        stored={key: speaker.name for key, speaker in in_store.items()},
        shared_stems={stem for stem, count in stems.items() if stem and count > 1},
    )
    namings = (names.speaker_of(entry.place, known) for entry in usable)
    return replace(known, one_speaker=not listed and not any(naming.name or naming.answers for naming in namings))


def _corrected_before(
    entries: Sequence[Entry], owners: Mapping[str, Speaker], known: names.Known
) -> dict[str, Speaker]:
    """By entry: a stored file is its owner's. A new one goes with the stored files that bear the same name, if that
    name is nobody's in the store and those files are all one speaker's."""
    named = {entry.name: name_key(names.speaker_of(entry.place, known).name) for entry in entries if owners}
    meant = defaultdict[str, set[Speaker]](set)
    for entry, owner in owners.items():
        meant[named[entry]].add(owner)
    aliases = {name: own.pop() for name, own in meant.items() if name and name not in known.stored and len(own) == 1}
    found = {entry: aliases[name] for entry, name in named.items() if name in aliases} | dict(owners)
    return {entry: owner for entry, owner in found.items() if not owner.simulated}


def _listed(lists: Sequence[ClassList]) -> dict[str, Listed]:
    """Each line under its folder's name, and under its person's."""
    by_folder = {key: line for one in lists for key, line in one.people.items()}
    return {name_key(line.person.name): line for line in by_folder.values()} | by_folder


def _as_stored(line: Listed, in_store: Mapping[str, Speaker]) -> Person:
    speaker = in_store.get(name_key(line.person.name))
    return replace(line.person, role=speaker.role) if speaker and not line.role_given else line.person


def _row(entry: Entry, said: Correction, known: names.Known, options: Options) -> Row:
    naming = names.speaker_of(entry.place, known)
    typed = " ".join((said.speaker or "").split())[:MAX_NAME].strip()
    row = Row(
        entry,
        use=said.use and not entry.problem,
        speaker=known.spelling(typed) or naming.name,
        recorded_on=said.recorded_on or names.date_of(entry.place) or entry.saved_on,
        text=options.text if said.text is None else said.text,
        rate=(said.rate or options.rate) if entry.needs_rate else None,
        setup=said.setup,
        joins=said.joins,
        remarks=list(entry.notes),
    )
    if row.use and not row.speaker:
        row.questions.append(Question("speaker", naming.question, naming.answers))
    if row.use and naming.remark and not typed:
        row.remarks.append(naming.remark)
    if row.use and entry.needs_rate and row.rate is None:
        row.questions.append(Question("rate", "It holds no times: what is its frame rate?"))
    return row


def _settle_person(
    rows: list[Row], said: list[Correction], line: Listed | None, role: Role | Question, is_new: bool
) -> None:
    """One speaker has one spelling, one role and one first language, whichever of their rows gives it."""
    name = rows[0].speaker
    person = line.person if line else Person(name)
    typed_language = next((one.first_language for one in said if one.first_language is not None), person.first_language)
    typed_accent = next((one.accent for one in said if one.accent is not None), person.accent)
    person = replace(person, first_language=typed_language[:MAX_NAME], accent=typed_accent[:MAX_NAME])
    for row in rows:
        row.speaker, row.is_new = name, is_new
        if isinstance(role, Question):
            row.questions.append(role)
        else:
            row.person = replace(person, role=role)


def _role(rows: list[Row], chosen: Role | None, line: Listed | None, stored: Speaker | None) -> Role | Question | None:
    """The teacher's choice, or else what the folders, the list and the store agree on. None if they say nothing."""
    name = rows[0].speaker
    stated = {role for row in rows if (role := names.role_of(row.entry.place))}
    if line and line.role_given:
        stated.add(line.person.role)
    if chosen:
        stated = {chosen}
    if stored and stated - {stored.role}:
        sentence = f"{name} is stored as a {stored.role}. Is this the same person? If not, give another name."
        return Question("role", sentence, {f"The same {stored.role}": stored.role})
    if stored:
        return stored.role
    if len(stated) == 1:
        return stated.pop()
    if stated:
        return Question("role", f"{name} is given both roles: is this a learner or a native speaker?", _ROLE_ANSWERS)
    return names.role_around(rows[0].entry.place)


def _unstated_role(rows: list[Row], line: Listed | None, natives_are_marked: bool) -> Role | Question:
    """Learner, unless something speaks against that."""
    name, places = rows[0].speaker, [row.entry.place for row in rows]
    signs = [names.sounds_native(name), *(names.sounds_native(place.stem) for place in places)]
    if not natives_are_marked:
        signs.append(names.mentions_natives(places[0]))
    if line and not natives_are_marked:
        signs += [name_key(line.person.first_language) in ("english", "英語"), bool(line.person.accent)]
    if any(signs):
        return Question("role", f"Is {name} a learner or a native speaker?", _ROLE_ANSWERS)
    return "learner"


def _settle_lessons(rows: list[Row], said: Mapping[str, Correction]) -> None:
    occasions = defaultdict[object, list[Row]](list)
    for row in rows:
        if not row.joins:
            occasions[row.recorded_on, row.text].append(row)
    for own in occasions.values():
        for row, number in zip(own, grouping.lesson_numbers([row.entry for row in own], own[0].text), strict=True):
            row.lesson = said[row.entry.name].lesson or number
        sizes, seen = Counter(row.lesson for row in own), Counter[int]()
        for row in own:
            seen[row.lesson] += 1
            if sizes[row.lesson] > 1:
                row.remarks.append(f"File {seen[row.lesson]} of the {sizes[row.lesson]} that make one lesson.")
            elif len(sizes) > 1:
                row.remarks.append("A lesson of its own, beside another of this day.")
