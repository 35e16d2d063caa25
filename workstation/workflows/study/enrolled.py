"""The enrolled samples that a studied method is fitted on."""

from collections.abc import Callable
from contextlib import closing

from workstation.detection.records import Detection
from workstation.storage.hands import search_index
from workstation.workflows.batch import Failure, in_order
from workstation.workflows.desk import Desk

MOST_SAMPLES = 24  # their pictures stay in memory, and each change of a constant describes them again


def latest_enrolled(desk: Desk, is_wanted: Callable[[], bool] = lambda: True) -> tuple[Detection, ...]:
    """As a search sees them: by their own finders, with their corrections. Blocks while `is_wanted`."""
    with desk.database.reading() as connection:
        keys = search_index.latest_sample_keys(connection, MOST_SAMPLES)
    detections = []
    with closing(in_order(lambda key: desk.load_sample(key).detection, keys)) as results:
        for _, detection in results:
            if not is_wanted():
                return ()
            if not isinstance(detection, Failure) and detection.is_usable and detection.fingers:
                detections.append(detection)
    return tuple(detections)
