"""Pairs of subjects that look like one hand, and the operator's word that they are two people."""

from dataclasses import dataclass

from workstation.matching import elastic
from workstation.storage.hands import review, samples, screening
from workstation.storage.people import duplicates, subjects
from workstation.storage.records import Subject
from workstation.support.cores import spread
from workstation.support.progress import Progress
from workstation.support.translation import tr
from workstation.workflows import audit
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.recognition.overruling import require_overrule
from workstation.workflows.recognition.screening import is_strong, look_alikes
from workstation.workflows.samples.stored_templates import load_templates, own_templates

_SEARCHES_A_COMMIT = 16
_Flag = tuple[int, int, float]  # two subject keys and their score


@dataclass(frozen=True)
class DuplicatePair:
    first: Subject  # the earlier record
    second: Subject
    score: float
    is_judged_different: bool = False


def flagged_duplicates(desk: Desk) -> list[DuplicatePair]:
    """What enrollments and the last full search have flagged, the most alike first.

    A pair that was judged different is left out, unless the likeness is strong.
    """
    _score_different_pairs(desk)
    with desk.database.reading() as connection:
        pairs = [
            DuplicatePair(first, second, score, duplicates.are_different(connection, first_key, second_key))
            for first_key, second_key, score in duplicates.flagged(connection)
            if (first := subjects.with_key(connection, first_key))
            and (second := subjects.with_key(connection, second_key))
        ]
    return [pair for pair in pairs if is_strong(pair.score) or not pair.is_judged_different]


def _score_different_pairs(desk: Desk) -> None:
    """Those of format 1 and of another desk come without a score."""
    with desk.database.reading() as connection:
        unscored = duplicates.unscored_different_pairs(connection)
    for keys in unscored:
        desk.refresh_subjects(*keys)
        with desk.database.reading() as connection:
            first, second = (list(own_templates(connection, key).values()) for key in keys)
        score = float(elastic.score(first, second).max()) if first and second else 0.0
        with desk.database.writing() as connection:
            duplicates.flag(connection, *keys, score)


def find_duplicates(desk: Desk, progress: Progress | None = None) -> list[DuplicatePair]:
    """Every pair that looks like one hand, as `flagged_duplicates` lists them.

    An enrollment is searched for as it is stored. That leaves what was corrected, moved, merged or rebuilt,
    and the flagged pairs, which may no longer hold. A stopped run keeps what it has done.
    """
    desk.refresh(progress)
    with desk.database.reading() as connection:
        due = screening.due_entries(connection)
        earlier = duplicates.flagged(connection)
    found: list[_Flag] = []
    for start in range(0, len(due), _SEARCHES_A_COMMIT):
        group = due[start : start + _SEARCHES_A_COMMIT]
        flags_by_sample = spread(lambda entry: _flags_of(desk, *entry[1:]), group)
        flags = [flag for of_sample in flags_by_sample for flag in of_sample]
        last_entry, _, _ = group[-1]
        with desk.database.writing() as connection:
            for flag in flags:
                duplicates.flag(connection, *flag)
            screening.note_screened(connection, last_entry)
        found += flags
        if progress:
            progress(start + len(group), len(due))
    with desk.database.writing() as connection:
        for first_key, second_key, _score in earlier:
            duplicates.unflag(connection, first_key, second_key)
        for flag in found:
            duplicates.flag(connection, *flag)
    return flagged_duplicates(desk)


def finish_screening(desk: Desk, progress: Progress | None = None) -> None:
    """Ends any rebuild, then searches for what was enrolled during one. A new duplicate goes to Review."""
    desk.refresh(progress)
    with desk.database.reading() as connection:
        due = screening.partly_screened(connection)
        known_pairs = {frozenset(keys) for *keys, _ in duplicates.flagged(connection)} if due else set()
    for done, sample_key in enumerate(due, 1):
        with desk.database.reading() as connection:
            subject_key = samples.find(connection, sample_key) and samples.subject_key(connection, sample_key)
        flags = _flags_of(desk, sample_key, subject_key) if subject_key else []
        with desk.database.writing() as connection:
            for flag in flags:
                duplicates.flag(connection, *flag)
            is_news = any(frozenset(keys) not in known_pairs for *keys, _ in flags)
            if is_news and (sample := samples.find(connection, sample_key)):
                review.set_flags(
                    connection, sample_key, sample.flags | {"duplicate"}, is_vouched=sample.is_vouched
                )
            screening.note_wholly_screened(connection, sample_key)
        if progress:
            progress(done, len(due))


def _flags_of(desk: Desk, sample_key: int, subject_key: int) -> list[_Flag]:
    with desk.database.reading() as connection:
        template = load_templates(connection, [sample_key]).get(sample_key)
    if template is None:
        return []
    ranking, _ = desk.search(elastic.Probe(template), except_subject=subject_key)
    return [(subject_key, it.subject_key, it.score) for it in look_alikes(ranking)]


def nearest_samples(desk: Desk, pair: DuplicatePair) -> tuple[int, int]:
    """The keys of the two samples that are most alike, one of each subject. Raises RefusedError."""
    with desk.database.reading() as connection:
        first, second = (own_templates(connection, subject.key) for subject in (pair.first, pair.second))
    if not (first and second):
        raise RefusedError(tr("One of these subjects has no sample left to compare. Find duplicates again."))
    scores = elastic.score([*first.values()], [*second.values()])
    row, column = divmod(int(scores.argmax()), len(second))
    return list(first)[row], list(second)[column]


def record_different(desk: Desk, pair: DuplicatePair) -> None:
    """Logged. Nobody is asked about the pair again, though a strong one stays listed. Raises RefusedError."""
    keys = pair.first.key, pair.second.key
    with desk.database.writing() as connection:
        if not all(subjects.with_key(connection, key) for key in keys):
            raise RefusedError(tr("One of these subjects is no longer in the database."))
        if is_strong(max(pair.score, duplicates.score(connection, *keys))):
            require_overrule(desk, tr("The pair stays listed until then."))
        duplicates.mark_different(connection, *keys)
        audit.record(desk, connection, "decision", *keys, outcome="different")
