"""Add recordings, or a whole class."""

from tongue.ui.shared.shell import page
from tongue.ui.shared.work import show_jobs
from tongue.ui.upload.form import upload_form

with page("upload") as (store, viewer):
    show_jobs(store)
    upload_form(store, local=viewer.local)
