import itertools

import pytest

from workstation.storage.errors import StorageError
from workstation.support.cores import CORES
from workstation.workflows.batch import Failure, in_order


def test_results_keep_their_order_and_one_fault_stops_nothing():
    results = list(in_order(lambda number: 12 // number, [3, 0, *[4] * 40, 6]))
    assert (results[0], results[-1], len(results)) == ((3, 4), (6, 2), 43)
    assert isinstance(results[1][1], Failure)


def test_only_a_few_items_are_taken_ahead():
    items = itertools.count()
    results = in_order(str, items)
    assert next(results) == (0, "0")
    results.close()
    assert next(items) <= 2 * CORES + 1


def test_a_database_fault_stops_the_batch():
    def fail(_):
        raise StorageError("full")

    with pytest.raises(StorageError):
        list(in_order(fail, range(5)))
