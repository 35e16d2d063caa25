"""The samples to evaluate, from a labels file, a folder or the database. Images are read only on demand."""

import hashlib
import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from workstation.capture.decoding.refusals import PhotoError
from workstation.capture.photos import read_photo
from workstation.detection.corrections import NO_CORRECTIONS, Corrections
from workstation.detection.records import Detection, Parameters
from workstation.evaluation.settings import Settings
from workstation.matching.template import Template
from workstation.support.translation import tr
from workstation.workflows.batch import Failure, attempt, in_order
from workstation.workflows.errors import RefusedError
from workstation.workflows.imports.guessed_ids import (
    MOST_COMPARED,
    crowded_folder,
    hands_among,
    is_crowd,
    wrong_guess,
)
from workstation.workflows.imports.import_sources import NAMINGS, Entry, Listing, list_source
from workstation.workflows.samples.analysis import analyse_file, default_parameters, detect_original
from workstation.workflows.samples.finder_choice import check_finder
from workstation.workflows.typed_text import clean_text

if TYPE_CHECKING:  # commands with no database must not load SQLCipher
    from workstation.workflows.desk import Desk

AUTOMATIC = "automatic"
CORRECTED = "corrected"
MOST_SAMPLES = 50_000
MOST_TRIED_GUESSES = 20
MOST_TRIED_PICTURES = 5  # of one guessed id


@dataclass(frozen=True)
class LabelledSample:
    name: str
    subject_id: str
    labels: Mapping[str, str]
    read: Callable[[], bytes]
    parameters: Parameters
    corrections: Corrections = NO_CORRECTIONS
    rejection: str = ""  # the operator's reason
    key: int | None = None  # in the database
    file_name: str = ""

    @property
    def is_edited(self) -> bool:
        return bool(self.corrections or self.rejection)

    def corrections_in(self, version: str) -> Corrections:
        """Raises RefusedError."""
        if version == CORRECTED and self.rejection:
            raise RefusedError(tr("Rejected in review: {reason}").format(reason=self.rejection))
        return self.corrections if version == CORRECTED else NO_CORRECTIONS

    def detect(self, version: str) -> Detection:
        """Raises PhotoError or RefusedError."""
        return detect_original(self.read(), self.parameters, self.corrections_in(version))


@dataclass(frozen=True)
class Collection:
    samples: list[LabelledSample] = field(default_factory=list)
    left_out: list[tuple[str, str]] = field(default_factory=list)  # where and why


def collect(settings: Settings, desk: "Desk | None") -> Collection:
    """From the desk, if there is one. Raises RefusedError."""
    parameters = settings.applied_to(default_parameters(settings.finder))
    check_finder(parameters)
    found = _stored(desk, settings) if desk else _listed(settings, parameters)
    if len(found.samples) > MOST_SAMPLES:
        text = tr("There are over {most:,} samples. Evaluate a labels file with part of them.")
        raise RefusedError(text.format(most=MOST_SAMPLES))
    if len(found.samples) < 2:
        cause = "".join(f" {where}: {why}" for where, why in found.left_out[:1])
        raise RefusedError(tr("An evaluation needs at least two samples with a subject. Add more.") + cause)
    return found


def listing_of(settings: Settings) -> Listing:
    """Raises RefusedError."""
    if settings.subject_from not in ("", *NAMINGS):
        text = tr("{key} must be one of {choices}.")
        raise RefusedError(text.format(key="subject_from", choices=", ".join(NAMINGS)))
    naming = next((it for it in NAMINGS if it == settings.subject_from), None)
    return list_source(Path(settings.source), settings.subject_column or None, naming)


def _listed(settings: Settings, parameters: Parameters) -> Collection:
    entries = listing_of(settings).entries
    found = Collection()
    sizes = Counter(_size(it.path) for it in entries)
    first_names: dict[bytes | str, str] = {}
    guesses: dict[str, list[Entry]] = {}
    folders: dict[str, list[Entry]] = {}
    for entry in sorted(entries, key=lambda it: it.path):
        subject_id, name, place = map(clean_text, (entry.subject_id, entry.name, entry.place))
        if entry.problem or not subject_id:
            found.left_out.append((place, entry.problem or tr("The row has no subject. Fill it in.")))
            continue
        image = _identity(entry.path) if sizes[_size(entry.path)] > 1 else str(entry.path)
        if image in first_names:  # it would match itself
            text = tr("This very image is listed already, as {name}.")
            found.left_out.append((place, text.format(name=first_names[image])))
        else:
            first_names[image] = name
            read = partial(read_photo, entry.path)
            found.samples.append(
                LabelledSample(name, subject_id, _clean(entry.labels), read, parameters, file_name=name)
            )
            if entry.is_guessed:
                guesses.setdefault(subject_id, []).append(entry)
            elif entry.id_origin == "folder":
                folders.setdefault(subject_id, []).append(entry)
    _check_guesses(guesses, parameters)
    if folders:
        fullest = max(folders, key=lambda it: len(folders[it]))
        if is_crowd(dict(_templates(folders[fullest][:MOST_COMPARED], parameters))):
            raise RefusedError(crowded_folder(fullest))
    return found


def _check_guesses(guesses: Mapping[str, list[Entry]], parameters: Parameters) -> None:
    """Refuses ids under which no hand recurs. Leaving their pictures out would flatter the matcher.

    Here and there, two pictures that disagree are the very errors that are to be counted.
    """
    shared = [it for it, entries in guesses.items() if len(entries) > 1]
    shared.sort(key=lambda it: (it[-1].isdigit(), -len(guesses[it])))  # likeliest to be a badge's prefix
    results = in_order(lambda it: _lone_hands(guesses[it], parameters), shared[:MOST_TRIED_GUESSES])
    counts = {it: count for it, count in results if not isinstance(count, Failure)}
    doubted = [it for it, count in counts.items() if count > 1]
    if doubted:
        worst = max(doubted, key=counts.__getitem__)
        if counts[worst] > 2 or 2 * len(doubted) > len(counts):
            raise RefusedError(wrong_guess(worst))


def _lone_hands(entries: list[Entry], parameters: Parameters) -> int:
    """How many hands the first pictures show, or 0 as soon as one recurs."""
    templates: dict[int, Template] = {}
    for place, template in _templates(entries[:MOST_TRIED_PICTURES], parameters):
        templates[place] = template
        if len(hands_among(templates)) < len(templates):
            return 0
    return len(templates)


def _templates(entries: list[Entry], parameters: Parameters) -> Iterator[tuple[int, Template]]:
    for place, entry in enumerate(entries):
        analysis = attempt(lambda path: analyse_file(path, parameters), entry.path)
        if not isinstance(analysis, Failure) and analysis.template:
            yield place, analysis.template


def _size(path: Path) -> int | None:
    try:
        return path.stat().st_size
    except (OSError, ValueError):
        return None


def _identity(path: Path) -> bytes | str:
    """What a copy shares with its original. Two broken files stay two failures."""
    try:
        return hashlib.sha256(read_photo(path)).digest()
    except PhotoError:
        return os.path.realpath(path)


def _stored(desk: "Desk", settings: Settings) -> Collection:
    """Each sample keeps the finder that it is stored with, unless the settings name another than `auto`."""
    from workstation.workflows.samples import review

    def read(key: int) -> bytes:
        return desk.sample_and_original(key)[1]

    found = Collection()
    usual = settings.applied_to(desk.parameters)
    for key, it in review.describe(desk, sorted(review.queue(desk, "assigned"))[: MOST_SAMPLES + 1]).items():
        name = f"{it.subject_id}, sample {key}" + (f", {it.file_name}" if it.file_name else "")
        subject_id = (
            clean_text(it.labels.get(settings.subject_column, ""))
            if settings.subject_column
            else it.subject_id
        )
        if not subject_id:
            text = tr('The sample has no label "{label}".')
            found.left_out.append((name, text.format(label=settings.subject_column)))
            continue
        parameters = replace(usual, finder=it.finder if settings.finder == "auto" else settings.finder)
        rejection = it.review_reason if it.review_state == "rejected" else ""
        found.samples.append(
            LabelledSample(
                name,
                subject_id,
                _clean(it.labels),
                partial(read, key),
                parameters,
                it.corrections,
                rejection,
                key,
                it.file_name,
            )
        )
    return found


def _clean(labels: Mapping[str, str]) -> dict[str, str]:
    return {column: clean_text(value) for column, value in labels.items()}
