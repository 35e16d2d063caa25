"""Whether a hand is its subject's, going by those of their samples that somebody has vouched for."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal

from workstation.matching.decision import decide
from workstation.matching.elastic import Probe
from workstation.matching.search.gallery import rank_one
from workstation.matching.template import Template
from workstation.storage.database import Connection
from workstation.storage.hands import review, samples, screening
from workstation.storage.records import HOLDING_FLAGS, Findings, Sample
from workstation.workflows.existing_records import existing_sample
from workstation.workflows.samples.stored_templates import load_templates, own_templates

MisfitKind = Literal["mismatch", "other_hand", "unchecked"]


@dataclass(frozen=True)
class Misfit:
    kind: MisfitKind
    sample_key: int  # of the subject's, to show beside the hand
    score: float = 0.0


def misfit_of(
    connection: Connection, subject_key: int, probe: Probe, besides: Collection[int] = ()
) -> Misfit | None:
    """None if the hand fits a vouched one, or is the subject's first.

    A sample that is held back is no witness, or a second picture of a wrong hand would get in on its word.
    """
    naming = own_templates(connection, subject_key, only_naming=True, spare=len(besides))
    witnesses = {key: template for key, template in naming.items() if key not in besides}
    if not witnesses:
        others = [key for key in screening.sample_keys(connection, subject_key) if key not in besides]
        return Misfit("unchecked", others[0]) if others else None
    ranking = rank_one(probe, witnesses)
    if decide(ranking).decision == "match":  # on either side: a mirror image is no second hand
        return None
    comparable = {key: it for key, it in witnesses.items() if not probe.template.is_other_side(it)}
    if not comparable:
        return Misfit("other_hand", max(witnesses))
    if len(comparable) < len(witnesses):
        ranking = rank_one(probe, comparable)
    is_alike = decide(ranking).decision != "no_match"
    if is_alike and not _fits_held_sample(connection, subject_key, probe, {*naming, *besides}):
        return None
    other_side = witnesses.keys() - comparable.keys()
    if other_side and all(it.side is None for it in comparable.values()):  # lone fingers, of either hand
        return Misfit("other_hand", max(other_side))
    [best] = ranking.candidates
    return Misfit("mismatch", best.sample_key, best.score)


def repeated_sample(connection: Connection, subject_key: int, template: Template) -> int | None:
    """The key of a vouched sample since which the hand has not moved."""
    naming = own_templates(connection, subject_key, only_naming=True)
    return next((key for key, it in naming.items() if template.repeats(it)), None)


def _fits_held_sample(
    connection: Connection, subject_key: int, probe: Probe, besides: Collection[int]
) -> bool:
    """Then a faint likeness to a vouched hand is not enough: each new picture would be another chance."""
    if not screening.has_held_samples(connection, subject_key):
        return False
    held = {key: it for key, it in own_templates(connection, subject_key).items() if key not in besides}
    return decide(rank_one(probe, held)).decision == "match"


def rescreen(connection: Connection, sample_keys: Iterable[int], *, keeps_vouching: bool = False) -> None:
    """Checks samples that have come to a subject against that subject's others, and sets their flags.

    They are no witnesses for one another, and stay as they are if the subject has no others. Whoever
    vouched for one meant its former subject, unless `keeps_vouching` says that this is the same person.
    """
    keys = set(sample_keys)
    for key in sorted(keys):
        sample = existing_sample(connection, key)
        subject_key = samples.subject_key(connection, key)
        if subject_key and not keys.issuperset(screening.sample_keys(connection, subject_key)):
            _check(connection, sample, keys, is_vouched=keeps_vouching and sample.names_subject)


def store_findings(connection: Connection, before: Sample, findings: Findings) -> None:
    """Follows a correction or a rebuild. Where that may have changed whose hand it is, it is checked anew."""
    samples.set_findings(connection, before.key, findings)
    sample = existing_sample(connection, before.key)
    is_changed = (
        before.status == "failed"
        or not (before.is_vouched or before.flags & HOLDING_FLAGS)  # it came here with a stale template
        or before.side != sample.side
        or before.corrections.palm != sample.corrections.palm
    )
    if findings.template and is_changed:
        _check(connection, sample, [sample.key], is_vouched=sample.is_vouched)


def _check(connection: Connection, sample: Sample, besides: Collection[int], *, is_vouched: bool) -> None:
    subject_key = samples.subject_key(connection, sample.key)
    if subject_key is None:
        return
    template = load_templates(connection, [sample.key]).get(sample.key)
    if template is None:  # it is checked when it has one
        review.set_flags(connection, sample.key, sample.flags, is_vouched=is_vouched)
        return
    misfit = misfit_of(connection, subject_key, Probe(template), besides)
    is_alone = screening.sample_keys(connection, subject_key) == [sample.key]
    if is_alone and not is_vouched and sample.flags & {"mismatch", "other_hand"}:
        return  # what spoke against it is gone, and nothing speaks for it
    flags = sample.flags - HOLDING_FLAGS
    if misfit and (misfit.kind == "mismatch" or not is_vouched):
        flags |= {misfit.kind}
    review.set_flags(connection, sample.key, flags, is_vouched=is_vouched or misfit is None)
