import queue
import threading

import pytest

from svmstudio.engine.steps import Progress
from svmstudio.jobs.lane import Lane, State


def at_once(work):
    def job(_):
        yield from ()
        return work()

    return job


class Owner:
    def __init__(self, patience):
        self.inbox, self.reports = queue.SimpleQueue(), []
        self.lane = Lane("test", self.inbox.put, self.reports.append, patience)

    def finish(self):
        while self.lane.busy:
            self.inbox.get(timeout=60)()
        return [(r.state, r.result) for r in self.reports if r.state != State.RUNNING]


@pytest.fixture
def owner(request):
    owner = Owner(getattr(request, "param", 0.0))
    yield owner
    owner.lane.close()


def running(owner, until=lambda: False):
    """Start a job that goes on until the condition holds, and wait for it to begin."""
    begun = threading.Event()

    def job(_):
        while not until():
            begun.set()
            yield Progress(0.5, lambda: "partial")
        return "whole"

    owner.lane.submit(job)
    assert begun.wait(60)


@pytest.mark.parametrize("owner", [1e9], indirect=True)
def test_a_short_job_finishes_while_only_the_newest_waits(owner):
    release = threading.Event()
    running(owner, release.is_set)
    for value in range(5):
        owner.lane.submit(at_once(lambda value=value: value))
    release.set()
    assert owner.finish() == [(State.DONE, "whole"), (State.DONE, 4)]


def test_a_long_job_gives_way_and_hands_on_what_it_had(owner):
    running(owner)
    owner.lane.submit(lambda last: at_once(lambda: f"from {last}")(last))
    assert owner.finish() == [(State.DONE, "from partial")]


def test_stop_keeps_the_unfinished_result(owner):
    running(owner)
    owner.lane.stop()
    assert owner.finish() == [(State.STOPPED, "partial")]


def test_discarded_work_delivers_nothing(owner):
    running(owner)
    owner.lane.discard()
    owner.lane.submit(at_once(lambda: "next"))
    owner.finish()
    assert [report.result for report in owner.reports] == ["next"]


def test_a_failure_is_reported_and_the_lane_lives_on(owner):
    owner.lane.submit(at_once(lambda: 1 / 0))
    owner.finish()
    assert isinstance(owner.reports[0].error, ZeroDivisionError)
    owner.lane.submit(at_once(lambda: 1))
    assert owner.finish()[-1] == (State.DONE, 1)
