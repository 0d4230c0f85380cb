"""The subcommands that serve and look after the store."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from tongue.cli.common import Rate, Text, TextLanguage, Tracker, Yes, progress_bar
from tongue.core.errors import BadFile, TongueError
from tongue.core.options import Accent, Options

if TYPE_CHECKING:
    from tongue.school.jobs import Job
    from tongue.store.database import Store

app = typer.Typer()

_ADVICE = {
    "speaker": "To say who a speaker is, name them in class.csv, or use the table on the Upload page.",
    "role": "To give a role, use a role column in class.csv; to correct a stored one, use Settings.",
    "rate": "To give a frame rate, use --fps.",
}


def _store() -> "Store":
    from tongue.store.opening import open_store

    return open_store()


@app.command()
def serve(
    port: Annotated[int | None, Option(min=1, max=65535, help="Default: the first free one from 8501.")] = None,
    share: Annotated[bool, Option("--share", help="Open the app to other computers. Everyone must sign in.")] = False,
    sign_in: Annotated[
        bool, Option("--sign-in", help="Require sign-in on this computer too, as a reverse proxy needs.")
    ] = False,
    certificate: Annotated[Path | None, Option(exists=True, dir_okay=False, help="A TLS certificate.")] = None,
    key: Annotated[Path | None, Option(exists=True, dir_okay=False, help="The certificate's private key.")] = None,
    browse: Annotated[bool, Option("--open", help="Open the app in a browser.")] = False,
) -> None:
    """Run the dashboard."""
    from tongue.ui import server

    if bool(certificate) != bool(key):
        raise TongueError("TLS needs both --certificate and --key.")
    if share or sign_in:
        _ask_for_first_password()
    server.serve(
        port,
        share=share,
        sign_in=sign_in,
        tls=(certificate, key) if certificate and key else None,
        browse=browse,
    )


def _ask_for_first_password() -> None:
    from tongue.store.credentials import password_hashes

    if "teacher" not in password_hashes(_store()):
        print("Nothing is shown until the teacher's password has been set, with `tongue password`.", flush=True)
        if sys.stdin.isatty():
            password()


@app.command()
def password(role: Annotated[Literal["teacher", "researcher"], Argument()] = "teacher") -> None:
    """Set the teacher's or the researcher's password. It is asked for, or read from standard input."""
    from tongue.store.credentials import set_password

    if sys.stdin.isatty():
        typed = typer.prompt(f"A new password for the {role}", hide_input=True, confirmation_prompt=True)
    else:
        typed = sys.stdin.readline().rstrip("\r\n")
    set_password(_store(), role, typed)
    print(f"The {role}'s password is set.")


@app.command("import")
def import_class(
    folder: Annotated[
        Path, Argument(help="A folder or zip with a subfolder or a recording for each speaker, and perhaps class.csv.")
    ],
    text: Text = None,
    language: TextLanguage = None,
    reference_set: Annotated[str, Option("--set", help="The reference set that the native speakers join.")] = "",
    tracker: Tracker = "keypoints",
    fps: Rate = None,
    accent: Annotated[Accent, Option(help="Which native pronunciations count as right.")] = "any",
    dry_run: Annotated[bool, Option("--dry-run", help="Show who is who, and store nothing.")] = False,
) -> None:
    """Add a whole class to the store, and compare each learner with the native speakers."""
    from tongue.school.importing import wording
    from tongue.school.importing.entries import Surveyor
    from tongue.school.importing.owners import owners_of
    from tongue.school.importing.plan import job_for, make_plan
    from tongue.speech.word_times import check_text
    from tongue.store.speakers import speakers

    check_text(text)
    store, options = _store(), Options(text, tracker, rate=fps, accent=accent, language=language)
    with store.staging() as scratch:
        survey = Surveyor(scratch).survey(folder)
        plan = make_plan(survey, list(speakers(store).values()), options, owners=owners_of(store, survey.entries))
        if problems := [one.problem for one in plan.lists if one.problem]:
            raise TongueError("\n".join(problems))
        print(*wording.as_lines(plan), sep="\n", flush=True)
        job = job_for(plan, folder.name, options, reference_set)
        if not (job.additions or job.people or job.left_out):
            raise BadFile(folder, "holds no recordings")
        advice = [_ADVICE[about] for about in _ADVICE if any(q.about == about for r in plan.rows for q in r.questions)]
        if not dry_run:
            _run(job, advice)
        elif job.left_out:
            raise TongueError("\n".join([*map(str, job.left_out), *advice]))


@app.command()
def refresh(
    released: Annotated[bool, Option("--released", help="Also redo the lessons that students already have.")] = False,
) -> None:
    """Redo the results that an older version of Tongue made. Nothing is tracked again."""
    from tongue.school.jobs import Job
    from tongue.school.reanalysis import of_older_method

    if due := of_older_method(_store(), released=released):
        _run(Job("Redoing older results", refresh="all" if released else "unreleased"))
    left = len(of_older_method(_store(), released=True))
    if left and not released:
        print(f"Released lessons that stay as their students saw them: {left}. Add --released to redo those too.")
    elif not due:
        print("Every result is up to date.")


@app.command()
def demo() -> None:
    """Add the simulated demo class to the store."""
    from tongue.demo.loading import demo_job

    _run(demo_job())


def _run(job: "Job", advice: Sequence[str] = ()) -> None:
    from tongue.school.jobs import run

    with progress_bar() as progress:
        outcome = run(_store(), job, progress)
    print(*outcome.remarks, outcome.summary(), sep="\n", flush=True)
    if outcome.failures:
        raise TongueError("\n".join([*map(str, outcome.failures), *advice]))


@app.command("list")
def list_recordings() -> None:
    """List the stored recordings."""
    from tongue.store.recordings import recordings
    from tongue.store.reports import word_counts

    store = _store()
    counts = word_counts(store, recordings(store).values())
    for stored in recordings(store).values():
        result = f", {counts[stored.id]['different']} flagged" if stored.id in counts else ""
        print(f"{stored.speaker.code} {stored.speaker.role:7} {stored.label()}{result}")


@app.command()
def delete(name: Annotated[str, Argument(help="The speaker's name.")], yes: Yes = False) -> None:
    """Delete a speaker with all their recordings and results."""
    from tongue.school.people import delete_speakers
    from tongue.store.speakers import find_speaker

    speaker = find_speaker(store := _store(), name) or find_speaker(store, name, simulated=True)
    if speaker is None:
        raise TongueError(f"There is no speaker called “{name}”.")
    if yes or typer.confirm(f"Delete {speaker.label()} and all their recordings and results for good?", abort=True):
        delete_speakers(store, [speaker])
        print(f"Deleted {speaker.label()}.")


@app.command()
def backup(file: Annotated[Path, Argument(help="The zip file to write.")]) -> None:
    """Copy the whole store into one file."""
    from tongue.store.backup import back_up

    back_up(_store(), file)
    print(f"Backed up to {file}.")


@app.command()
def restore(file: Annotated[Path, Argument(help="A backup.")], yes: Yes = False) -> None:
    """Put a backup in place of the store. What the store holds now is backed up first."""
    from tongue.store import backup as backups
    from tongue.store.opening import open_for_restoring

    store = open_for_restoring()
    if not yes and backups.holds_anything(store):
        typer.confirm("Replace everything in the store with this backup?", abort=True)
    safety = backups.restore(store, file)
    print("Restored." + (f" What the store held before is in {safety}." if safety else ""))
