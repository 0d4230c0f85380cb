"""Put the demo class in the store, and take it out."""

from tongue.core.options import Options
from tongue.core.paths import DEMO
from tongue.school.importing.entries import Surveyor
from tongue.school.importing.plan import job_for, make_plan
from tongue.school.jobs import Job
from tongue.school.people import delete_speakers
from tongue.speech.passage import WOLF
from tongue.store.database import Store
from tongue.store.speakers import speakers

TITLE = "The simulated demo class"


def demo_job() -> Job:
    options = Options(WOLF)
    return job_for(make_plan(Surveyor().survey(DEMO), options=options), TITLE, options, "Demo natives")


def remove_demo(store: Store) -> None:
    delete_speakers(store, [speaker for speaker in speakers(store).values() if speaker.simulated])
