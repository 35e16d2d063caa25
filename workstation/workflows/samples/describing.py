"""From many pictures to methods' descriptions of them, on all cores. No picture is kept."""

from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, TypeVar

from workstation.detection.corrections import NO_CORRECTIONS, Corrections
from workstation.detection.records import Parameters
from workstation.matching.methods import Method, Selection
from workstation.workflows.batch import Failure, in_order
from workstation.workflows.processes import Processes
from workstation.workflows.samples.analysis import detect_original, reasons_of

Item = TypeVar("Item")
Need = tuple[str, Selection]  # a method's name, and the ROIs that it is to describe


@dataclass(frozen=True)
class Request:
    original: bytes
    parameters: Parameters
    methods: Mapping[Need, Method[Any]]
    corrections: Corrections = NO_CORRECTIONS


@dataclass(frozen=True)
class Reading:
    descriptions: Mapping[Need, Any] = field(default_factory=dict)  # of the methods that could use it
    side: str | None = None
    doubtful_for: frozenset[str] = frozenset()  # names of methods, as is the next
    poor_for: frozenset[str] = frozenset()
    failure: str = ""


def read_pictures(
    items: Sequence[Item], request_of: Callable[[Item], Request]
) -> Generator[tuple[Item, Reading], None, None]:
    """Each item with its reading, in order. Closing the iterator cancels.

    `request_of` runs on a thread of this process, so it may use the database. If it refuses, the item fails.
    """

    def read(item: Item) -> Reading:
        return pool.run(_read, request_of(item))

    with Processes(len(items)) as pool, closing(in_order(read, items)) as results:
        for item, result in results:
            yield item, Reading(failure=result.reason) if isinstance(result, Failure) else result


def _read(request: Request) -> Reading:
    detection = detect_original(request.original, request.parameters, request.corrections)
    if not detection.is_usable:
        return Reading(failure=" ".join(reasons_of(detection)))
    methods = {need: method for need, method in request.methods.items() if not method.refusal(detection)}
    if request.methods and not methods:
        return Reading(side=detection.side, failure=next(iter(request.methods.values())).refusal(detection))
    descriptions = {
        (name, selection): method.describe(detection, selection)
        for (name, selection), method in methods.items()
    }
    judged = {method.name: method.judged(detection) for method in methods.values()}
    return Reading(
        descriptions,
        detection.side,
        frozenset(name for name, it in judged.items() if it.doubts),
        frozenset(name for name, it in judged.items() if it.is_poor),
    )
