"""The enrolled samples that a studied method is fitted on."""

from contextlib import closing
from dataclasses import dataclass
from threading import Event
from typing import Any

from workstation.detection.records import Detection
from workstation.matching.methods import Method
from workstation.storage.hands import search_index
from workstation.workflows.batch import Failure, in_order
from workstation.workflows.desk import Desk

MOST_SAMPLES = 16  # enough for the paper's 15 components. Each change of a constant describes them again.


@dataclass(frozen=True, eq=False)
class Described:
    method: Method[Any]
    descriptions: list[Any]


class LatestEnrolled:
    """As a search sees them: by their own finders, with their corrections. It keeps their pictures."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._detections: dict[int, Detection] = {}

    def described(self, method: Method[Any], unwanted: Event) -> Described | None:
        """Blocks, and gives up with None soon after `unwanted` is set."""

        def describe(key: int) -> Any:
            if unwanted.is_set():
                return None
            if key not in self._detections:
                self._detections[key] = self._desk.load_sample(key).detection
            detection = self._detections[key]
            return (
                method.describe(detection) if detection.is_usable and not method.refusal(detection) else None
            )

        with self._desk.database.reading() as connection:
            keys = search_index.latest_sample_keys(connection, MOST_SAMPLES)
        with closing(in_order(describe, keys)) as results:
            descriptions = [it for _, it in results if it is not None and not isinstance(it, Failure)]
        return None if unwanted.is_set() else Described(method, descriptions)
