"""What a new sample is checked against: its subject's own samples, and everybody else's."""

from dataclasses import dataclass
from typing import Literal

from workstation.detection.names import Side, are_opposite
from workstation.matching.decision import DEFAULT_RISK, threshold
from workstation.matching.elastic import Probe
from workstation.matching.search.gallery import Candidate, Ranking, rank
from workstation.matching.template import Template
from workstation.storage.database import Connection
from workstation.storage.hands import samples, screening
from workstation.storage.people import duplicates, subjects
from workstation.storage.records import NewSample, Subject
from workstation.workflows.desk import Desk
from workstation.workflows.recognition.own_samples import MisfitKind, misfit_of
from workstation.workflows.samples.stored_templates import load_templates

Kind = Literal["duplicate", MisfitKind]
Topic = tuple[Kind, int]
MOST_LATECOMERS = 256  # with more, the gallery is searched again
STRONG_SCORE = 8.0  # of two strangers' hands, one pair in a hundred million


@dataclass(frozen=True)
class Concern:
    """A reason to doubt that a sample belongs under its id, and the stored sample to compare it with."""

    kind: Kind
    subject: Subject  # somebody else for a duplicate, otherwise the sample's own
    sample_key: int
    score: float
    is_judged_different: bool = False  # a duplicate that nobody is asked about again
    is_mirrored: bool = False  # a duplicate whose picture is the mirror image of this one

    @property
    def topic(self) -> Topic:
        """An answer holds for every concern of the same topic."""
        return self.kind, self.subject.key


@dataclass(frozen=True)
class GallerySearch:
    probe: Probe
    ranking: Ranking
    last_entry: int  # of the search index, when the search began
    is_partial: bool  # some templates had yet to be rebuilt


def search_others(desk: Desk, sample: NewSample) -> GallerySearch | None:
    """The slow part, done before the transaction that stores a sample. None if that has no template."""
    if sample.findings.template is None:
        return None
    with desk.database.reading() as connection:
        last_entry = screening.last_entry(connection)
        own = subjects.find(connection, sample.subject_id)
    probe = Probe(Template.from_bytes(sample.findings.template))
    own_key = own.key if own else None
    ranking, unsearched = desk.search(probe, except_subject=own_key)
    if unsearched.awaited:
        desk.refresh_subjects(own_key)
    return GallerySearch(probe, ranking, last_entry, is_partial=unsearched.awaited > 0)


def concerns_about(
    connection: Connection, own: Subject | None, search: GallerySearch
) -> list[Concern] | None:
    """Inside the writing transaction, so that what another program stored meanwhile is checked too.

    Duplicates come first. None if so much has been stored that the search must be repeated.
    """
    latecomers = screening.subjects_since(connection, search.last_entry, MOST_LATECOMERS + 1)
    if len(latecomers) > MOST_LATECOMERS:
        return None
    late = rank(search.probe, load_templates(connection, list(latecomers)), latecomers)
    both = sorted(search.ranking.candidates + late.candidates, key=lambda it: -it.score)
    concerns: dict[int, Concern] = {}
    for candidate in look_alikes(Ranking(tuple(both), search.ranking.comparisons + late.comparisons)):
        key = candidate.subject_key
        if not (own and own.key == key) and (other := subjects.with_key(connection, key)):
            is_judged = own is not None and duplicates.are_different(connection, own.key, key)
            is_mirrored = is_other_side(connection, candidate.sample_key, search.probe.template.side)
            concern = Concern(
                "duplicate", other, candidate.sample_key, candidate.score, is_judged, is_mirrored
            )
            concerns.setdefault(key, concern)
    if own and (misfit := misfit_of(connection, own.key, search.probe)):
        return [*concerns.values(), Concern(misfit.kind, own, misfit.sample_key, misfit.score)]
    return list(concerns.values())


def is_other_side(connection: Connection, sample_key: int, side: Side | None) -> bool:
    """Of two pictures of one hand, it means that one is a mirror image."""
    stored = samples.find(connection, sample_key)
    return stored is not None and are_opposite(stored.side, side)


def is_strong(score: float) -> bool:
    """Whether two hands this alike are one, whatever anybody has judged."""
    return score >= STRONG_SCORE


def likeness(score: float) -> Literal["strong", "moderate"]:
    return "strong" if is_strong(score) else "moderate"


def look_alikes(ranking: Ranking) -> list[Candidate]:
    """At the default risk: a stricter one for naming people must not let duplicates through."""
    needed = threshold(DEFAULT_RISK, ranking.comparisons)
    return [candidate for candidate in ranking.candidates if candidate.score >= needed]
