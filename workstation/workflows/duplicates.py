"""Pairs of subjects that look like one hand, and the operator's word that they are two people."""

from dataclasses import dataclass

from workstation.matching import elastic
from workstation.progress import Progress
from workstation.storage import duplicates, screening, subjects
from workstation.storage.records import Subject
from workstation.workflows import audit
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.screening import SEARCHED_TOGETHER, look_alikes, own_templates
from workstation.workflows.templates import load_templates


@dataclass(frozen=True)
class DuplicatePair:
    first: Subject  # the earlier record
    second: Subject
    score: float


def flagged_duplicates(desk: Desk) -> list[DuplicatePair]:
    """What enrollments and the last full search have flagged, the most alike first. Searches nothing."""
    with desk.database.reading() as connection:
        return [
            DuplicatePair(first, second, score)
            for first_key, second_key, score in duplicates.flagged(connection)
            if (first := subjects.with_key(connection, first_key))
            and (second := subjects.with_key(connection, second_key))
        ]


def find_duplicates(desk: Desk, progress: Progress | None = None) -> list[DuplicatePair]:
    """Searches the gallery for every sample, and renews the flags. Pairs judged different are left out."""
    desk.refresh(progress)
    with desk.database.reading() as connection:
        searched, earlier = screening.searched_pairs(connection), duplicates.flagged(connection)
    found: list[tuple[int, int, float]] = []
    for start in range(0, len(searched), SEARCHED_TOGETHER):
        owners = dict(searched[start : start + SEARCHED_TOGETHER])
        with desk.database.reading() as connection:
            templates = load_templates(connection, list(owners))
        rankings = desk.search_each([(template, owners[key]) for key, template in templates.items()])
        for key, ranking in zip(templates, rankings, strict=True):
            found += [(owners[key], it.subject_key, it.score) for it in look_alikes(ranking)]
        if progress:
            progress(start + len(owners), len(searched))
    with desk.database.writing() as connection:
        for first_key, second_key, _score in earlier:
            duplicates.unflag(connection, first_key, second_key)
        for pair in found:
            duplicates.flag(connection, *pair)
    return flagged_duplicates(desk)


def nearest_samples(desk: Desk, pair: DuplicatePair) -> tuple[int, int]:
    """The keys of the two samples that are most alike, one of each subject. Raises RefusedError."""
    with desk.database.reading() as connection:
        first, second = (own_templates(connection, subject.key) for subject in (pair.first, pair.second))
    if not (first and second):
        raise RefusedError("One of these subjects has no sample left to compare. Find duplicates again.")
    row, column = divmod(int(elastic.score([*first.values()], [*second.values()]).argmax()), len(second))
    return list(first)[row], list(second)[column]


def record_different(desk: Desk, pair: DuplicatePair) -> None:
    """Logged. The pair is never flagged or asked about again. Raises RefusedError."""
    keys = pair.first.key, pair.second.key
    with desk.database.writing() as connection:
        if not all(subjects.with_key(connection, key) for key in keys):
            raise RefusedError("One of these subjects is no longer in the database.")
        duplicates.mark_different(connection, *keys)
        audit.record(desk, connection, "decision", *keys, outcome="different")
