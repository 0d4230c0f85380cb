"""Record a lesson through the browser, with the contour live."""

from tongue.ui.live.record import recorder, unstored_takes
from tongue.ui.shared.parts import stylesheet
from tongue.ui.shared.shell import page

with page("record") as (store, viewer):
    stylesheet("live/live.css")
    recorder(store)
    unstored_takes(store)
