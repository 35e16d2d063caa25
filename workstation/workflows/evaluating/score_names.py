"""Which sample a name in another program's scores stands for."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from workstation.support.translation import tr
from workstation.workflows.errors import RefusedError
from workstation.workflows.evaluating.sources import LabelledSample
from workstation.workflows.typed_text import clean_text

Parts = tuple[str, ...]


def places_of(names: Iterable[str], samples: Sequence[LabelledSample]) -> dict[str, int]:
    """Of the names that are known. Raises RefusedError where a name or a sample could be either of two.

    A name may differ from the label's in letter case, in its slashes, in the folders before it, and by
    lacking the extension.
    """
    finder = _Finder(samples)
    places = {}
    for name in names:
        found = finder.candidates(name)
        if len(found) > 1:
            text = tr('"{name}" could be {first} or {second}. Write names as in the labels file.')
            first, second, *_ = (samples[it].name for it in found)
            raise RefusedError(text.format(name=name, first=first, second=second))
        if found:
            places[name] = found[0]
    _check_one_file_a_sample(places, samples)
    return places


def _parts(name: str) -> Parts:
    path = PurePosixPath(clean_text(name).casefold().replace("\\", "/"))
    return tuple(it for it in path.parts if it != "..")


def _endings(parts: Parts) -> list[Parts]:
    """The longest first."""
    return [parts[start:] for start in range(len(parts))]


class _Finder:
    def __init__(self, samples: Sequence[LabelledSample]) -> None:
        self._by_spelling = {it.name: place for place, it in enumerate(samples)}
        self._by_path: dict[Parts, list[int]] = defaultdict(list)
        self._by_ending: dict[Parts, list[int]] = defaultdict(list)
        for place, sample in enumerate(samples):
            if parts := _parts(sample.file_name):
                for path in {parts, (*parts[:-1], PurePosixPath(parts[-1]).stem)}:
                    self._by_path[path].append(place)
                    for ending in _endings(path):
                        self._by_ending[ending].append(place)

    def candidates(self, name: str) -> list[int]:
        if (exact := self._by_spelling.get(clean_text(name))) is not None:
            return [exact]
        parts = _parts(name)
        with_more_folders = (self._by_path[it] for it in _endings(parts) if it in self._by_path)
        return self._by_path.get(parts) or self._by_ending.get(parts) or next(with_more_folders, [])


def _check_one_file_a_sample(places: dict[str, int], samples: Sequence[LabelledSample]) -> None:
    """Two names that end alike, as day1/a.png and day2/a.png do, are two pictures."""
    first_names: dict[int, str] = {}
    for name, place in places.items():
        first = first_names.setdefault(place, name)
        if _parts(first) != _parts(name):
            text = tr('Both "{first}" and "{second}" could be {name}. Write names as in the labels file.')
            raise RefusedError(text.format(first=first, second=name, name=samples[place].name))
