"""Checks the ids that an import takes from names against the hands, before a wrong one makes a subject."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby, islice

from workstation.matching.template import Template
from workstation.storage.records import NewSample, Sample
from workstation.workflows.batch import Failure
from workstation.workflows.desk import Desk
from workstation.workflows.imports.exported_samples import ExportedSample
from workstation.workflows.imports.guessed_ids import (
    MOST_COMPARED,
    crowded_folder,
    hands_among,
    is_crowd,
    owner_among,
    wrong_guess,
)
from workstation.workflows.imports.import_sources import Entry, IdOrigin
from workstation.workflows.recognition.screening import GallerySearch
from workstation.workflows.subjects.erased_pictures import ErasedPictureError
from workstation.workflows.typed_text import clean_text


@dataclass(frozen=True)
class Prepared:
    """A picture that is ready to be stored."""

    sample: NewSample
    search: GallerySearch | None
    exported: ExportedSample | None
    is_compared: bool = False  # with the other pictures under its guessed id, and it fits


Guess = tuple[IdOrigin, str]
EntryResult = tuple[Entry, Prepared | Sample | ErasedPictureError | Failure]


def guesses_together(entries: Sequence[Entry]) -> list[Entry]:
    """The pictures under one guessed id follow the first of them. The others keep their order."""
    groups: dict[Guess | int, list[Entry]] = {}
    for place, entry in enumerate(entries):
        groups.setdefault(_guess_of(entry) or place, []).append(entry)
    return list(chain.from_iterable(groups.values()))


class Guesses:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._refusals: dict[Guess | None, str] = {}

    def refusal_of(self, entry: Entry) -> str:
        """Why its id is known to be wrong, if it is."""
        return self._refusals.get(_guess_of(entry), "")

    def checked(self, results: Iterator[EntryResult]) -> Iterator[EntryResult]:
        """Holds back the first pictures of a new id until they have been compared."""
        for guess, group in groupby(results, key=lambda it: _guess_of(it[0])):
            first: list[EntryResult] = []
            if guess and not any(it.names_subject for it in self._desk.samples(guess[1])):
                first = self._compared(guess, list(islice(group, MOST_COMPARED)))
            for entry, result in chain(first, group):
                reason = self.refusal_of(entry)
                yield entry, Failure(reason) if reason and isinstance(result, Prepared) else result

    def _compared(self, guess: Guess, first: list[EntryResult]) -> list[EntryResult]:
        origin, subject_id = guess
        prepared = {place: it for place, (_, it) in enumerate(first) if isinstance(it, Prepared)}
        templates = {
            place: Template.from_bytes(it.sample.findings.template)
            for place, it in prepared.items()
            if it.sample.findings.template
        }
        if origin == "folder":
            if is_crowd(templates):
                self._refusals[guess] = crowded_folder(subject_id)
        elif templates:
            owner = owner_among(hands_among(templates))
            if not owner:
                self._refusals[guess] = wrong_guess(subject_id)
            for place in templates:
                fitting = replace(prepared[place], is_compared=True)
                first[place] = (
                    first[place][0],
                    fitting if place in owner else Failure(wrong_guess(subject_id)),
                )
        return first


def _guess_of(entry: Entry) -> Guess | None:
    if entry.problem or entry.id_origin not in ("file", "folder"):
        return None
    return entry.id_origin, clean_text(entry.subject_id)
