"""The upload form: choose files, check who is who, and queue them."""

from dataclasses import replace
from pathlib import Path

import streamlit as st

from tongue.core.errors import TongueError
from tongue.core.options import Options
from tongue.io.files import open_recording
from tongue.school import jobs
from tongue.school.importing import wording
from tongue.school.importing.entries import Survey
from tongue.school.importing.plan import job_for
from tongue.school.importing.rows import Plan, Row
from tongue.school.warming import warm_up_aside
from tongue.speech import encoder
from tongue.speech.word_times import check_text
from tongue.store.database import Store
from tongue.store.sets import reference_sets
from tongue.ui.shared.choices import method_choices, text_choice
from tongue.ui.shared.parts import notice, reporting, text, typed_path
from tongue.ui.upload import scanner
from tongue.ui.upload.draft import Draft, draft_for
from tongue.ui.upload.table import who_is_who


def upload_form(store: Store, *, local: bool) -> None:
    """`local` is for a teacher at Tongue's own computer, who may name a folder on it."""
    if encoder.MODEL.ready():  # opening the page downloads nothing
        warm_up_aside()
    draft = draft_for(store, "upload")
    survey, folder = _files(draft, local)
    if survey is None:
        st.caption(
            "Videos, AAA exports, DICOM loops, images, contour files or sound files, with any TextGrids; or a zip "
            "with a folder for each speaker; and perhaps a class list. You will see who is who before anything is "
            "stored. The files stay on Tongue’s computer."
        )
        return
    options = replace(draft.options, text=text_choice(store, draft.options.text, draft.key))
    plan = who_is_who(store, draft, survey, options)
    if plan.unrecorded:
        text(wording.unrecorded(plan), style="quiet")
    with st.expander("More options"):
        options, reference_set, cohort = _more_options(store, options, draft.key)
    draft.options = options
    button_place = st.container()
    pressed = button_place.button(_button_label(plan), type="primary", key=f"add-{draft.key}")

    shown = None
    with reporting():
        shown = _picture_controls(store, draft, plan)
    if pressed:
        with button_place, reporting():
            _submit(store, draft, plan, options, reference_set, cohort, folder)
    if shown:  # last, since it is slow, and nothing else waits for it
        with reporting():
            shown()


def _files(draft: Draft, local: bool) -> tuple[Survey | None, Path | None]:
    survey = draft.uploader("Recordings, zips and class lists")
    if survey or not local:
        return survey, None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label, key = "A folder on this computer", f"folder-{draft.key}"
        folder = typed_path(label, key=key, help="For a large class.", persist_state="session")
        afresh = folder is not None and st.button("Look again", help="After changing its files.")
    return (draft.folder(folder, afresh=afresh), folder) if folder else (None, None)


def _more_options(store: Store, options: Options, key: str) -> tuple[Options, str, str]:
    options = method_choices(options, key)
    first, second, third = st.columns(3)
    offset = first.number_input(
        "Seconds by which the audio comes late",
        -60.0,
        60.0,
        None,
        0.02,
        placeholder="found for each recording",
        key=f"offset-{key}",
        persist_state="session",
    )
    reference_set = second.selectbox(
        "Reference set",
        [one.name for one in reference_sets(store) if not one.simulated],
        None,
        placeholder="Automatic",
        accept_new_options=True,
        help="Native speakers join this set, and learners are compared with it. Type a name to start a new one.",
        key=f"set-{key}",
        persist_state="session",
    )
    cohort = third.text_input(
        "Study group", help="For the learners who have none yet.", key=f"group-{key}", persist_state="session"
    )
    return replace(options, offset=offset), reference_set or "", cohort


def _button_label(plan: Plan) -> str:
    lessons = plan.lessons()
    files = sum(map(len, lessons))
    if not lessons and plan.unrecorded:
        return f"Add {wording.counted(len(plan.unrecorded), 'speaker')}"
    label = f"Add and analyse {wording.counted(files, 'recording')}"
    return label if files == len(lessons) else f"{label} as {wording.counted(len(lessons), 'lesson')}"


def _picture_controls(store: Store, draft: Draft, plan: Plan) -> scanner.Drawing | None:
    """One lesson's picture at a time. Its corrections hold for all its files."""
    rows = {
        own[0].entry.name: own[0] for own in plan.lessons() if own[0].entry.has_pictures or own[0].entry.has_contours
    }
    if not rows:
        return None
    name = next(iter(rows))
    if len(rows) > 1:
        name = st.selectbox("Check the picture of", list(rows), key=f"shown-{draft.key}", width=600)
    key, start = f"{draft.key}-{name}", draft.setups.get(name, rows[name].setup)
    if not rows[name].entry.has_pictures:
        draft.setups[name] = scanner.side_control(start, key)
        return None
    draft.setups[name], drawing = scanner.setup_controls(store, _preview(rows[name]), start, key, use_remembered=True)
    return drawing


def _preview(row: Row) -> scanner.Preview:
    kept = st.session_state.get("upload-preview")
    if kept is None or kept[0] != (row.entry, row.rate):
        kept = (row.entry, row.rate), scanner.Preview(open_recording(row.entry.path, rate=row.rate))
        st.session_state["upload-preview"] = kept
    preview: scanner.Preview = kept[1]
    return preview


def _submit(
    store: Store, draft: Draft, plan: Plan, options: Options, reference_set: str, cohort: str, folder: Path | None
) -> None:
    if broken := [one for one in plan.lists if one.problem]:
        raise TongueError(f"{broken[0].problem} Correct the class list, or untick it.")
    if unanswered := plan.unanswered():
        raise TongueError(f"The table has a question about {unanswered[0].entry.name}: answer it, or untick the file.")
    if not plan.lessons() and not plan.unrecorded:
        notice("error", "There is nothing here to add.")
        return
    for row in plan.rows:
        check_text(row.text if row.ready else None)
        row.setup = draft.setups.get(row.entry.name, row.setup)
    names = ", ".join(dict.fromkeys(own[0].speaker for own in plan.lessons())) or "The class list"
    title = folder.name if folder else names if len(names) <= 80 else f"{names[:80]}…"
    for status in jobs.statuses(store):
        if status.outcome and not status.outcome.failures:  # it has been on this page all along
            jobs.dismiss(store, status)
    draft.submit(job_for(plan, title, options, reference_set, cohort))
