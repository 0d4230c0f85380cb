"""The upload page's two forms: single recordings, and a whole class."""

import weakref
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from datetime import date
from pathlib import Path, PureWindowsPath

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from tongue.core.errors import BadFile, TongueError
from tongue.core.options import Options
from tongue.io.archive import unpack
from tongue.io.files import find_recordings, is_clutter, open_recording, unused_files, why_unused
from tongue.io.recording import NeedsRate, Recording
from tongue.io.roster import MAX_NAME, Person, Role
from tongue.school.intake import Addition, class_additions
from tongue.school.jobs import Job, queue
from tongue.store.database import Store
from tongue.store.sets import reference_sets
from tongue.store.speakers import find_speaker, speakers
from tongue.ui.shared.choices import analysis_options
from tongue.ui.shared.parts import notice, reporting, text, typed_path
from tongue.ui.upload import scanner

_ROLES: dict[Role, str] = {"learner": "Learner", "native": "Native speaker"}


class Uploads:
    """Uploaded files in a scratch folder, which lasts until they are queued, replaced or abandoned."""

    def __init__(self, store: Store, files: Sequence[UploadedFile]) -> None:
        stack = ExitStack()
        self.close = weakref.finalize(self, stack.close)
        self.ids, self.folder = (
            [file.file_id for file in files],
            stack.enter_context(store.staging()) / "uploaded images",
        )
        self.opened: dict[tuple[Path, float | None], tuple[Recording, scanner.Preview | None]] = {}
        self.folder.mkdir()
        for file in files:
            path = self.folder / PureWindowsPath(file.name).name
            if path.exists():
                raise BadFile(path, "was chosen twice: remove one, or upload them one after the other")
            path.write_bytes(file.getbuffer())
            if path.suffix.lower() == ".zip":
                unpack(path, self.folder / f"{path.stem.strip('. ') or 'zip'}")
                path.unlink()

    def open(self, path: Path, rate: float | None) -> tuple[Recording, scanner.Preview | None]:
        if (path, rate) not in self.opened:
            recording = open_recording(path, rate=rate)
            self.opened[path, rate] = recording, scanner.Preview(recording) if recording.pictures else None
        return self.opened[path, rate]


def _uploaded(store: Store, label: str, kind: str, suffix: str | None = None) -> Uploads | None:
    files = st.file_uploader(
        label, suffix, accept_multiple_files=True, key=f"{kind}-{st.session_state.get('batch', 0)}"
    )
    kept: Uploads | None = st.session_state.get(kind)
    if kept and kept.ids != [file.file_id for file in files]:
        st.session_state.pop(kind).close()
    if files and kind not in st.session_state:
        st.session_state[kind] = Uploads(store, files)
    return st.session_state.get(kind)


def _submit(store: Store, job: Job, uploads: Uploads | None) -> None:
    queue(store).submit(job, uploads.folder if uploads else None)
    st.session_state["batch"] = st.session_state.get("batch", 0) + 1
    st.rerun()


def _reference_set(store: Store, key: str) -> str:
    names = [s.name for s in reference_sets(store) if not s.simulated]
    tip = "Native speakers join this set, and learners are compared with it. Type a name to start a new one."
    return (
        st.selectbox("Reference set", names, None, placeholder="Automatic", accept_new_options=True, help=tip, key=key)
        or ""
    )


def recordings_form(store: Store) -> None:
    uploads = _uploaded(store, "Recordings, with any TextGrid, sound or parameter files of the same name", "recordings")
    if uploads is None:
        st.caption(
            "Videos, AAA exports, DICOM loops, images, contour files, or a zip of any of these. "
            "They stay on Tongue’s computer."
        )
        return
    found, cards = find_recordings(uploads.folder), []
    for path in found:
        with st.container(border=True), reporting():
            text(path.name, "h3")
            if card := _card(store, uploads, path):
                cards.append(card)
    for path in unused_files(uploads.folder, found):
        notice("error", why_unused(path))
    if not found and not any(map(Path.is_file, uploads.folder.iterdir())):
        notice("error", "The zip holds no recordings.")
    if not cards:
        return
    options = analysis_options(store, Options(), "upload")
    left, right = st.columns(2)
    day = left.date_input("Recorded on", date.today(), date(1990, 1, 1))
    with right:
        reference_set = _reference_set(store, "set")
    if st.button(f"Add and analyse {len(cards)} recording{'s' * (len(cards) > 1)}", type="primary"):
        additions = [
            Addition(
                str(path),
                person,
                day,
                replace(options, setup=own.setup, offset=own.offset, rate=own.rate),
                reference_set,
            )
            for path, person, own in cards
        ]
        scanner.remember(
            store, [(seen, own.setup) for path, _, own in cards if (seen := uploads.open(path, own.rate)[1])]
        )
        _submit(store, Job(", ".join(dict.fromkeys(a.person.name for a in additions))[:80], additions), uploads)


def _card(store: Store, uploads: Uploads, path: Path) -> tuple[Path, Person, Options] | None:
    key, options = f"{uploads.ids[0]}-{path.relative_to(uploads.folder)}", Options()
    try:
        recording, preview = uploads.open(path, None)
    except NeedsRate:
        rate = st.number_input(
            "This recording holds no times. How many frames a second?", 1.0, 2000.0, None, key=f"rate-{key}"
        )
        if rate is None:
            return None
        (recording, preview), options = uploads.open(path, rate), Options(rate=rate)
    left, right = st.columns(2)
    with left:
        if preview:
            options = scanner.correct_setup(store, preview, options, key)
        else:
            st.caption("Contours with no pictures.")
            options = scanner.correct_side(options, key)
    with right:
        names = list(
            dict.fromkeys([path.stem[:MAX_NAME], *(s.name for s in speakers(store).values() if not s.simulated)])
        )
        name = st.selectbox(
            "Speaker", names, accept_new_options=True, key=f"name-{key}", help="Choose a speaker, or type a new name."
        )
        known = find_speaker(store, name)
        role = (
            known.role
            if known
            else st.radio("Role", list(_ROLES), format_func=_ROLES.__getitem__, horizontal=True, key=f"role-{key}")
        )
        if known:
            st.caption(f"Already in the class, as a {_ROLES[role].lower()}.")
        language = "" if known else st.text_input("First language", key=f"language-{key}", max_chars=MAX_NAME)
        accent = (
            st.text_input("Accent", placeholder="such as American", key=f"accent-{key}", max_chars=60)
            if role == "native"
            else ""
        )
        words = "word times" if recording.words else "no word times"
        st.caption(f"{recording.duration:.1f} s, with {'sound' if recording.sound else 'no sound'} and {words}.")
    return path, Person(name, role, language, accent), options


def class_form(store: Store, *, local: bool) -> None:
    st.markdown(
        "Give each speaker a folder named after them. Put the native speakers’ folders inside one called `natives`, or "
        "add a `class.csv` with the columns `name`, `role`, `first language` and `accent`. "
        "What is already stored is skipped."
    )
    typed = typed_path("A folder on this computer") if local else None
    uploads = _uploaded(store, "Or that folder as a zip" if local else "That folder as a zip", "class", "zip")
    options = analysis_options(store, Options(), "class")
    left, right = st.columns(2)
    rate = left.number_input("Frames a second, for images or contours with no times", 1.0, 2000.0, None)
    with right:
        reference_set = _reference_set(store, "class-set")
    if st.button("Import the class", type="primary"):
        folder = _inside_wrappers(uploads.folder) if uploads else typed
        if folder is None:
            raise TongueError("Name a folder or upload a zip first.")
        people, additions = class_additions(folder, replace(options, rate=rate), reference_set)
        _submit(store, Job(folder.name, additions, people), uploads)


def _inside_wrappers(folder: Path) -> Path:
    """A zip of a folder holds that folder, and is itself unpacked into one."""
    for _ in range(2):
        inner = [path for path in folder.iterdir() if not is_clutter(path)]
        folder = inner[0] if len(inner) == 1 and inner[0].is_dir() else folder
    return folder
