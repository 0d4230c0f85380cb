"""The class at a glance; or, while the store is empty, what Tongue does."""

from tongue.store.recordings import recordings
from tongue.ui.home.overview import class_overview
from tongue.ui.home.welcome import demo_controls, welcome
from tongue.ui.shared.parts import stylesheet
from tongue.ui.shared.refreshing import offer_refresh
from tongue.ui.shared.shell import page
from tongue.ui.shared.work import show_jobs

with page("home") as (store, _):
    stylesheet("home/home.css")
    busy = show_jobs(store, results=False)
    if recordings(store):
        if not busy:
            offer_refresh(store)
        class_overview(store)
        if not busy:
            demo_controls(store)
    elif not busy:
        welcome(store)
