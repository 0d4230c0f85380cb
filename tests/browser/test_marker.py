"""A marker is planted in every piece of text that a user or a file can supply, and must reach no researcher and no
other school. Left unmarked is what is there to be shared: the words read and their title, first languages, study
groups, and a reference set's name and accent."""

import shutil
import zipfile

import numpy as np

from benchmarks.browser import served
from tests import made
from tests.browser.steps import fine, sees, sign_in
from tests.io.test_dicom import write as write_dicom
from tongue.io.textgrid import write_words
from tongue.school import jobs
from tongue.school.importing.entries import Surveyor
from tongue.school.importing.plan import job_for, make_plan
from tongue.school.lessons import current_lesson
from tongue.store import credentials, decisions
from tongue.store.cues import set_class_cue
from tongue.store.exchange import export_set
from tongue.store.recordings import recordings
from tongue.store.sets import reference_sets
from tongue.store.speakers import speakers

MARKER = "Zqxjmarker"


def marked_class(folder):
    """A video, a DICOM loop and a contour file, each with a TextGrid and a palate that cannot be read."""
    video = made.video(folder / "learners" / f"{MARKER} a" / f"{MARKER}.mp4", 4, made.TAP)
    frames, _, words = made.pictures(1)
    (loop := folder / "natives" / f"{MARKER} b" / f"{MARKER}.dcm").parent.mkdir(parents=True)
    header = dict.fromkeys(("PatientName", "PatientID", "InstitutionName", "StudyDescription"), MARKER)
    write_dicom(loop, np.array([frame.picture for frame in frames]), FrameTime=33.333, **header)
    write_words(loop.with_suffix(".TextGrid"), words, frames[-1].time)
    table = made.contour_file(folder / "natives" / f"{MARKER} c" / f"{MARKER}.csv", 2)
    heading, *lines = table.read_text().splitlines()
    table.write_text("\n".join([f"{heading},{MARKER}", *(f"{line},{MARKER}" for line in lines)]))
    for path in (video, loop, table):
        grid = path.with_suffix(".TextGrid")
        grid.write_text(
            grid.read_text().replace('"words"', f'"{MARKER} - words"').replace('"phones"', '"Teacher - words"')
        )
        path.with_name(f"{MARKER}_palate.csv").write_text(f"frame,time,point,x,y\n0,0,0,{MARKER},1\n")
    listed = (f"{MARKER} {name},{MARKER} {name},{MARKER}{name},{name}@{MARKER}.example,{MARKER}\n" for name in "abc")
    (folder / "class.csv").write_text("name,folder,student id,email,notes\n" + "".join(listed))
    shutil.make_archive(str(folder), "zip", folder)


def test_no_private_text_reaches_a_researcher_or_another_school(visitor, store, tmp_path):
    marked_class(tmp_path / MARKER)
    job = job_for(make_plan(Surveyor(tmp_path).survey(tmp_path / f"{MARKER}.zip")), MARKER)
    assert jobs.run(store, job).summary() == "3 analysed, 0 already stored, 0 failed."
    assert all(MARKER in person.student_id and MARKER in person.email for person in speakers(store).values())
    set_class_cue(store, "r", "en", MARKER)
    for stored in recordings(store).values():
        lesson = current_lesson(store, stored)
        quoting = {note.code for note in lesson.comparison.remarks if MARKER in str(note)}
        assert quoting == {"tier_used", "companion_left_out"}  # the teacher is told
        decisions.decide(store, lesson, [made.RAIN], "confirmed", "r")
        decisions.annotate(store, lesson, made.RAIN, MARKER, MARKER)
        decisions.comment_on_lesson(store, stored.id, MARKER)

    def is_marked(content):
        return MARKER.lower().encode() in content.lower()

    [natives] = reference_sets(store)
    export_set(store, natives, tmp_path / "natives.tongueset")
    with zipfile.ZipFile(tmp_path / "natives.tongueset") as exported:
        assert len(exported.namelist()) > 4
        assert [name for name in exported.namelist() if is_marked(name.encode() + exported.read(name))] == []

    credentials.set_password(store, "teacher", "teacher password")
    credentials.set_password(store, "researcher", "researcher password")
    with served(store.folder, "--sign-in") as address:
        page, received, saved = visitor("about:blank"), [], []
        page.on("websocket", lambda socket: socket.on("framereceived", received.append))
        page.on("download", lambda download: saved.append(download.suggested_filename))
        page.goto(f"{address}/research")
        sign_in(page, "researcher password")
        sees(page, "Curves and frames")
        exhibits = ("Streams", "Trajectories", "DTW path", "Tongue shapes")
        for view in (None, *exhibits, "Mean contours", "Export for R", "Teachers’ decisions", "Trackers"):
            if view:
                page.get_by_text(view, exact=True).click()
            fine(page)
            for button in page.get_by_role("button", name="CSV").all():  # a file comes over the same connection
                button.click()
                fine(page)
    assert len(saved) > 5
    assert [frame[:200] for frame in received if is_marked(frame)] == []
