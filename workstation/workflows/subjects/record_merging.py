"""Merging two records of one person, and undoing that. Each is one transaction, and raises RefusedError."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from workstation.matching import elastic
from workstation.matching.decision import DEFAULT_RISK, decide, threshold
from workstation.matching.search.gallery import Candidate, Ranking
from workstation.matching.template import Template
from workstation.storage import audit
from workstation.storage.database import Connection
from workstation.storage.people import joins, record_ids, subjects
from workstation.storage.records import Subject
from workstation.support.translation import tr
from workstation.workflows.access.roles import Duty, require
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.existing_records import existing_subject
from workstation.workflows.recognition.own_samples import rescreen
from workstation.workflows.samples.stored_templates import load_templates, own_templates
from workstation.workflows.typed_text import MAX_SUBJECT_ID_CHARS

_NUMBER_CHARS = 10  # left free in an id, for " (2)"


@dataclass(frozen=True)
class HandComparison:
    """The nearest two samples of one side, one of each record."""

    sample_keys: tuple[int, int]
    score: float
    differ: bool  # plainly: a search for the one would not even suggest the other


class HandsDifferError(RefusedError):
    """The records stay apart until somebody has seen the hands."""


def compare_hands(desk: Desk, one_key: int, other_key: int) -> HandComparison | None:
    """Of the side that agrees least. None if the records have no side in common."""
    desk.refresh_subjects(one_key, other_key)
    with desk.database.reading() as connection:
        return compare_stored_hands(connection, one_key, other_key)


def compare_stored_hands(connection: Connection, one_key: int, other_key: int) -> HandComparison | None:
    """As `compare_hands`, for a caller who has refreshed the desk."""
    ones, others = (own_templates(connection, key) for key in (one_key, other_key))
    comparisons = []
    for side in {it.side for it in ones.values()}:
        of_side = {key: it for key, it in ones.items() if it.side == side}
        first = next(iter(of_side.values()))
        same_side = {key: it for key, it in others.items() if not first.is_other_side(it)}
        if others and (nearest := _nearest(of_side, others)).score >= threshold(DEFAULT_RISK, len(others)):
            comparisons.append(nearest)  # on either side, since one desk's camera may mirror
        elif same_side:
            comparisons.append(_nearest(of_side, same_side))
    return min(comparisons, key=lambda it: it.score, default=None)


def _nearest(ones: Mapping[int, Template], others: Mapping[int, Template]) -> HandComparison:
    scores = elastic.score([*ones.values()], [*others.values()])
    row, column = divmod(int(scores.argmax()), len(others))
    key = list(others)[column]
    score = float(scores.max())
    verdict = decide(Ranking((Candidate(0, key, score),), scores.size))
    return HandComparison((list(ones)[row], key), score, differ=verdict.decision == "no_match")


def merge_subjects(
    desk: Desk, kept_key: int, absorbed_key: int, *, though_hands_differ: bool = False
) -> Subject:
    """Two records become one, under the kept record's id. A hand that does not fit it waits in Review."""
    require(desk, Duty.MERGE)
    if kept_key == absorbed_key:
        raise RefusedError(tr("This is one record already. Choose another to merge it with."))
    hands = compare_hands(desk, kept_key, absorbed_key)
    if hands and hands.differ and not though_hands_differ:
        raise HandsDifferError(tr("The hands of these two records differ. Compare them before you merge."))
    with desk.database.writing() as connection:
        for key in (kept_key, absorbed_key):
            existing_subject(connection, key)
        join(connection, desk.operator, kept_key, absorbed_key, hands)
        return existing_subject(connection, kept_key)


def join(
    connection: Connection, operator: str, kept_key: int, absorbed_key: int, hands: HandComparison | None
) -> None:
    """Only where one hand is seen to be the same does the other stay vouched for."""
    moved = [it.key for it in record_ids.of_samples(connection, absorbed_key)]
    audit.add(connection, operator, "merge_records", "", kept_key, absorbed_key)
    joins.join(connection, kept_key, absorbed_key)
    rescreen(connection, moved, keeps_vouching=hands is not None and not hands.differ)


def undo_merge(desk: Desk, kept_key: int, absorbed_key: int) -> Subject:
    """Returns the record that is back. If its id has passed to somebody else, it gets a number."""
    require(desk, Duty.MERGE)
    desk.refresh_subjects(kept_key)
    with desk.database.writing() as connection:
        kept = existing_subject(connection, kept_key)
        made = joins.latest(connection, kept_key)
        if made is None or made.absorbed.key != absorbed_key:
            raise RefusedError(
                tr("That is not the latest merge of {id}. Open the record, and look again.").format(
                    id=kept.id
                )
            )
        _part(connection, desk.operator, made)
        return existing_subject(connection, absorbed_key)


def part_separated(connection: Connection, operator: str, separations: Iterable[joins.Separation]) -> None:
    """Undoes merges until no subject is both records of a pair that was parted in another file."""
    for pair in separations:
        while key := _subject_that_is_both(connection, pair):
            if (made := joins.latest(connection, key)) is None:
                break
            _part(connection, operator, made)


def _subject_that_is_both(connection: Connection, pair: joins.Separation) -> int | None:
    first, second = (record_ids.subject_keys(connection, [it]) for it in pair)
    return first[0] if first and first == second else None


def _part(connection: Connection, operator: str, made: joins.Join) -> None:
    held = {it.key for it in record_ids.of_samples(connection, made.kept.key)}
    later = sorted(held.difference(made.joined.sample_keys))
    of_absorbed = _fitting_absorbed(connection, made, later)
    joins.part(connection, made, unused_id(connection, made.absorbed.id), of_absorbed)
    audit.add(connection, operator, "undo_merge", "", made.kept.key, made.absorbed.key)
    rescreen(connection, later)


def _fitting_absorbed(connection: Connection, made: joins.Join, later_keys: list[int]) -> list[int]:
    """A sample that was taken since the merge goes with the hand that it shows."""
    absorbed = load_templates(connection, made.absorbed.sample_keys)
    earlier = load_templates(connection, made.kept.sample_keys) | absorbed
    if not absorbed:
        return []
    later = load_templates(connection, later_keys)
    nearest = {key: _nearest({key: template}, earlier) for key, template in later.items()}
    return [key for key, it in nearest.items() if it.sample_keys[1] in absorbed and not it.differ]


def id_stem(subject_id: str) -> str:
    return subject_id[: MAX_SUBJECT_ID_CHARS - _NUMBER_CHARS].rstrip()


def unused_id(connection: Connection, subject_id: str) -> str:
    """The id itself, or that with a number."""
    is_taken = subjects.find(connection, subject_id) is not None
    return subjects.free_id(connection, id_stem(subject_id)) if is_taken else subject_id
