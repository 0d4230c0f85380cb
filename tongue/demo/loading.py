"""Put the demo class in the store, and take it out."""

from tongue.core.options import Options
from tongue.core.paths import DEMO
from tongue.school.intake import class_additions
from tongue.school.jobs import Job, delete_speakers
from tongue.speech.passage import WOLF
from tongue.store.database import Store
from tongue.store.speakers import speakers

TITLE = "The simulated demo class"


def demo_job() -> Job:
    return Job(TITLE, class_additions(DEMO, Options(WOLF), "Demo natives")[1])


def remove_demo(store: Store) -> None:
    delete_speakers(store, [speaker for speaker in speakers(store).values() if speaker.simulated])
