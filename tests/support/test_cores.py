import threading
import time
import weakref

import pytest

from workstation.support.cores import CORES, spread


def test_results_keep_their_order_also_when_calls_nest():
    table = spread(lambda row: spread(lambda column: row * column, range(9)), range(30))
    assert table == [[row * column for column in range(9)] for row in range(30)]
    assert spread(str, []) == []


@pytest.mark.skipif(CORES < 2, reason="needs two cores")
def test_two_items_are_worked_on_at_once():
    meeting = threading.Barrier(2, timeout=30)
    assert sorted(spread(lambda _: meeting.wait(), range(2))) == [0, 1]


@pytest.mark.parametrize("failing", range(4))
def test_an_error_of_any_thread_reaches_the_caller(failing):
    with pytest.raises(ZeroDivisionError):
        spread(lambda number: 1 / (number - failing), range(4))


def test_progress_cancels_by_raising():
    begun = []

    def work(number):
        begun.append(number)
        time.sleep(0.001)

    def cancel(done, total):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        spread(work, range(10_000), cancel)
    assert len(begun) < 10_000


def test_a_nested_call_keeps_nothing_alive_while_the_helpers_are_busy():
    def is_freed(_):
        held = weakref.ref(large := set())
        spread(large.isdisjoint, [(), ()])
        del large
        return held() is None

    assert sum(spread(is_freed, range(5000))) > 4000  # a helper that has come free may lag behind
