import shutil
import threading
from itertools import count

import pytest

from tongue.core.onnx_runtime import session
from tongue.core.signals import silently
from tongue.core.threads import side_by_side
from tongue.tracking.network import WEIGHTS


def endless(progress):
    for _ in count():
        progress(0, "Working")
        threading.Event().wait(0.001)


def failing(kind):
    def fail(*_):
        raise kind

    return fail


def test_both_steps_run_at_once_and_report_on_the_callers_thread():
    meeting, heard = threading.Barrier(2, timeout=30), []

    def step(name):
        def work(progress):
            progress(0.5, name)
            meeting.wait()
            return name

        return work

    results = side_by_side(step("a"), step("b"), lambda *report: heard.append((*report, threading.current_thread())))
    shares, steps, threads = zip(*heard, strict=True)
    assert results == ("a", "b")
    assert (shares, set(steps), set(threads)) == ((0.25, 0.5), {"a", "b"}, {threading.current_thread()})


def test_the_first_steps_failure_stops_the_other():
    with pytest.raises(KeyError):
        side_by_side(failing(KeyError), endless, silently)


def test_a_cancelled_progress_stops_both():
    with pytest.raises(KeyboardInterrupt):
        side_by_side(endless, endless, failing(KeyboardInterrupt))


def test_the_error_does_not_depend_on_which_step_fails_sooner():
    other_failed = threading.Event()

    def late(_):
        other_failed.wait(30)
        raise KeyError

    def early(_):
        other_failed.set()
        raise IndexError

    with pytest.raises(KeyError):
        side_by_side(late, early, silently)
    with pytest.raises(IndexError):
        side_by_side(lambda _: None, early, silently)


def test_threads_that_ask_for_a_network_together_share_one(tmp_path):
    weights = shutil.copy(WEIGHTS, tmp_path)
    one, other = side_by_side(lambda _: session(weights), lambda _: session(weights), silently)
    assert one is other
