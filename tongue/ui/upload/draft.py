"""Files that have been chosen and not yet queued."""

import uuid
import weakref
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from tongue.core.errors import BadFile
from tongue.core.options import Options, Setup
from tongue.io.folders import name_key
from tongue.school.importing.entries import Survey, Surveyor
from tongue.school.importing.wording import counted
from tongue.school.jobs import Job, queue
from tongue.store.database import Store
from tongue.ui.shared.parts import notice, text


class Draft:
    """Uploads in a scratch folder, which lasts until they are queued or abandoned. Use `draft_for` to get one."""

    def __init__(self, store: Store, name: str) -> None:
        self._store, self._name, self._stack = store, name, ExitStack()
        self._close = weakref.finalize(self, self._stack.close)
        self.key = uuid.uuid4().hex
        """Part of its widgets' keys, so that the next draft starts afresh."""
        self.setups: dict[str, Setup] = {}
        """The crops that the teacher has corrected, by entry."""
        self.options = Options()
        """As last chosen, for when the page is opened again."""
        self.corrections: dict[str, dict[str, Any]] = {}
        """As the table of who is who sent them."""
        self._written: dict[str, Path] = {}
        self._earlier: set[str] = set()
        """Those of the files written that the box has forgotten, because the teacher has been on another page."""
        self._surveyed: tuple[object, Survey] | None = None

    @cached_property
    def _uploads(self) -> Path:
        """Its name is what a recording is called that was uploaded as loose images. Zips are unpacked beside it."""
        folder = self._stack.enter_context(self._store.staging()) / "files" / "uploaded images"
        folder.mkdir(parents=True)
        return folder

    @cached_property
    def _surveyor(self) -> Surveyor:
        return Surveyor(self._uploads.parent)

    def uploader(self, label: str) -> Survey | None:
        """Draw the box for files, and give what is in those chosen so far."""
        key = f"files-{self.key}"
        if key not in st.session_state:
            self._earlier = set(self._written)
        self._keep_in_step(st.file_uploader(label, accept_multiple_files=True, key=key))
        if self._earlier:
            with st.container(horizontal=True, vertical_alignment="center"):
                text(f"Still here from before: {counted(len(self._earlier), 'file')}.", style="quiet")
                if st.button("Start again", key=f"again-{self.key}"):
                    self._end()
        if not self._written:
            return None
        if self._surveyed is None or self._surveyed[0] != list(self._written):
            with st.spinner("Looking at the files"):
                self._surveyed = list(self._written), self._surveyor.survey_uploads(self._uploads)
        return self._surveyed[1]

    def folder(self, path: Path, *, afresh: bool) -> Survey:
        """What is in a folder or a zip on Tongue's computer."""
        if afresh or self._surveyed is None or self._surveyed[0] != path:
            with st.spinner("Looking at the files"):
                self._surveyed = path, self._surveyor.survey(path)
        return self._surveyed[1]

    def submit(self, job: Job) -> None:
        """Queue the job with these files, and show the page afresh."""
        queue(self._store).submit(job, self._uploads.parent)
        self._end()

    def _end(self) -> None:
        del st.session_state[self._name]
        self._close()
        st.rerun()

    def _keep_in_step(self, files: Sequence[UploadedFile]) -> None:
        """Write the files that were added and delete those that were removed; the others stay as they are."""
        for removed in self._written.keys() - self._earlier - {file.file_id for file in files}:
            self._written.pop(removed).unlink()
        taken = {name_key(path.name) for path in self._written.values()}
        for file in files:
            path = self._uploads / PureWindowsPath(file.name).name
            if file.file_id in self._written:
                continue
            if name_key(path.name) in taken:
                cause = "was chosen twice, and only the first is used: upload the other later, or zip their folders"
                notice("error", str(BadFile(path, cause)))
                continue
            path.write_bytes(file.getbuffer())
            self._written[file.file_id] = path
            taken.add(name_key(path.name))


def draft_for(store: Store, name: str) -> Draft:
    """This session's draft of that name."""
    if name not in st.session_state:
        st.session_state[name] = Draft(store, name)
    draft: Draft = st.session_state[name]
    return draft
