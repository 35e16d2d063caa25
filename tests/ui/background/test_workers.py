import threading

import pytest

from workstation.ui.background.workers import Worker


@pytest.fixture
def worker(qapp):
    yield (worker := Worker())
    worker.close()


def test_the_latest_request_wins_and_those_between_never_run(worker, qtbot):
    release, ran, results = threading.Event(), [], []
    worker.replace(lambda: release.wait(30), results.append, results.append)
    for number in range(3):
        worker.replace(lambda number=number: ran.append(number) or number, results.append, results.append)
    release.set()
    qtbot.waitUntil(lambda: not worker.busy, timeout=60_000)
    assert ran == results == [2]


def test_a_result_for_another_subject_is_not_delivered(worker, qtbot):
    results = []
    for subject in ("first", "second"):
        worker.subject = subject
        worker.submit(lambda subject=subject: subject, results.append, results.append)
    qtbot.waitUntil(lambda: not worker.busy, timeout=60_000)
    assert results == ["second"]


def test_an_error_arrives_on_the_ui_thread(worker, qtbot):
    seen = []
    worker.submit(
        lambda: 1 / 0, seen.append, lambda error: seen.extend([type(error), threading.current_thread()])
    )
    qtbot.waitUntil(lambda: not worker.busy, timeout=60_000)
    assert seen == [ZeroDivisionError, threading.main_thread()]


def test_closing_interrupts_a_long_job(worker):
    stop, ends = threading.Event(), []
    worker.submit(lambda: ends.append(stop.wait(30)), ends.append, ends.append)
    worker.close(interrupt=stop.set)
    assert ends == [True]


def test_following_answers_the_running_request_and_the_latest(worker, qtbot):
    begun, release, results = threading.Event(), threading.Event(), []
    worker.follow(lambda: begun.set() or release.wait(30), results.append, results.append)
    begun.wait(30)
    for number in range(3):
        worker.follow(lambda number=number: number, results.append, results.append)
    release.set()
    qtbot.waitUntil(lambda: not worker.busy, timeout=60_000)
    assert results == [True, 2]


def test_a_request_that_comes_after_closing_is_ignored(qtbot):
    worker, seen = Worker(), []
    worker.close()
    worker.follow(lambda: seen.append("ran"), seen.append, seen.append)
    assert not worker.busy and not seen
