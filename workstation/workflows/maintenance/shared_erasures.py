"""What the erasures of one database mean for the people in another, at a merge or a restore."""

from collections.abc import Collection, Iterable, Set
from dataclasses import dataclass

from workstation.storage.database import Connection
from workstation.storage.people import erasure, joins, record_ids
from workstation.storage.people.record_ids import StoredSample
from workstation.workflows.subjects.erased_pictures import tombstones_of_sample
from workstation.workflows.subjects.record_merging import part_separated


@dataclass(frozen=True)
class Survivors:
    """Those whom the database that did the erasing still holds."""

    record_ids: Set[str]  # of subjects and samples
    digests: Set[bytes | None]

    @classmethod
    def of(cls, connection: Connection, erased: Set[str]) -> "Survivors":
        gone = set(record_ids.subject_keys(connection, erased))
        held = [it for it in record_ids.of_samples(connection) if it.subject_key not in gone]
        ids = (record_ids.living(connection) - erased) | {it.record_id for it in held}
        return cls(ids, {it.digest for it in held} - {None})

    def hold(self, sample: StoredSample) -> bool:
        return sample.record_id in self.record_ids or sample.digest in self.digests


@dataclass(frozen=True)
class Reach:
    """Whom a set of tombstones would erase."""

    subject_keys: list[int]
    samples: list[StoredSample]  # an erased person's, filed under somebody who stays or under nobody
    tombstones: set[str]  # those that do the erasing


def with_aliases(erased: Set[str], sides: Collection[Connection], parted: Set[joins.Separation]) -> set[str]:
    """Either side may know further record ids of an erased person. A merge that was undone proves nothing."""
    found = set(erased)
    size = -1
    while size != len(found):
        size = len(found)
        for side in sides:
            for key in record_ids.subject_keys(side, found):
                if not is_parted(ids := record_ids.of_subject(side, key), parted):
                    found.update(ids)
    return found


def is_parted(ids: Collection[str], separations: Set[joins.Separation]) -> bool:
    """Whether a subject with these record ids joins two records that were parted elsewhere."""
    return any((one, other) in separations for one in ids for other in ids)


def part_from_erased(
    connection: Connection, operator: str, separations: Iterable[joins.Separation], erased: Set[str]
) -> None:
    """Where a merge was undone and one of the two was then erased, the other must not go with them."""
    part_separated(connection, operator, [it for it in separations if len(erased & set(it)) == 1])


def reach_of(connection: Connection, erased: Set[str], survivors: Survivors) -> Reach:
    """A subject who holds an erased picture is the erased person, unless their record is known to live."""
    subject_keys = dict.fromkeys(record_ids.subject_keys(connection, erased))
    has_pictures = any(map(erasure.is_of_picture, erased))
    hit = []
    tombstones = set[str]()
    for sample in record_ids.of_samples(connection):
        is_compared = has_pictures and not survivors.hold(sample)
        own = tombstones_of_sample(connection, sample) if is_compared else {sample.record_id}
        if own.isdisjoint(erased):
            continue
        hit.append(sample)
        tombstones |= own
        if sample.subject_key is None:
            continue
        owner = record_ids.of_subject(connection, sample.subject_key)
        if sample.record_id not in erased and survivors.record_ids.isdisjoint(owner):
            subject_keys[sample.subject_key] = None
    for key in subject_keys:
        tombstones.update(record_ids.of_subject(connection, key))
    return Reach(list(subject_keys), [it for it in hit if it.subject_key not in subject_keys], tombstones)


def carry_out(connection: Connection, operator: str, reach: Reach, survivors: Survivors) -> None:
    """Follow the transaction with `wipe`. A sample that lives on as somebody else's leaves no tombstone."""

    def tombstones_of(doomed: Iterable[StoredSample]) -> list[str]:
        return [
            it for each in doomed if not survivors.hold(each) for it in tombstones_of_sample(connection, each)
        ]

    for key in reach.subject_keys:
        erasure.erase_subject(
            connection, key, operator, tombstones_of(record_ids.of_samples(connection, key))
        )
    erasure.add_tombstones(connection, tombstones_of(it for it in reach.samples if it.subject_key))
    # A picture with no subject may only have been deleted, and can be imported again.
    erasure.add_tombstones(connection, (it.record_id for it in reach.samples if not it.subject_key))
    for sample in reach.samples:
        erasure.erase_sample(connection, sample.key)
