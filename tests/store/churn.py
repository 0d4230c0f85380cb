"""Import, compare and delete until killed, or until the disk refuses. Arguments: a folder of recordings, a
byte limit."""

import sys
from datetime import date
from itertools import cycle
from pathlib import Path

from tongue.core.errors import TongueError
from tongue.io.roster import Person
from tongue.school.intake import Addition, add
from tongue.school.lessons import catch_up
from tongue.store.opening import open_store
from tongue.store.removal import delete_speakers
from tongue.store.speakers import speakers

if __name__ == "__main__":
    store, limit = open_store(), int(sys.argv[2])
    if limit:
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    print("ready", flush=True)
    try:
        for turn, path in enumerate(cycle(sorted(Path(sys.argv[1]).glob("*.csv")))):
            add(store, Addition(str(path), Person(f"Passing {path.stem}"), date.today()))
            catch_up(store)
            delete_speakers(store, [s.id for s in speakers(store).values() if s.name.startswith("Passing")])
            if limit and turn:
                break
    except TongueError as error:
        print(error)
