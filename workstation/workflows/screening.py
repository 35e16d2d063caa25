"""What a new sample is checked against: its subject's own samples, and everybody else's."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from workstation.matching.decision import DEFAULT_RISK, decide, threshold
from workstation.matching.elastic import Probe
from workstation.matching.gallery import Candidate, Ranking, rank, scores_by_key
from workstation.matching.template import Template
from workstation.storage import duplicates, screening, subjects
from workstation.storage.database import Connection
from workstation.storage.records import NewSample, Sample, Subject
from workstation.workflows.desk import Desk
from workstation.workflows.existing import existing_sample
from workstation.workflows.templates import load_templates

Kind = Literal["duplicate", "mismatch", "other_hand"]
Topic = tuple[Kind, int]
MOST_OWN_SAMPLES = 32  # of each hand
MOST_LATECOMERS = 256  # with more, the gallery is searched again

# Stored with the sample, so they name nobody: the other person may be erased later.
REASONS: dict[Kind, str] = {
    "duplicate": "This hand looks like another subject's. Find duplicates on the Subjects page.",
    "mismatch": "This hand does not match the subject's other samples. Check the id.",
    "other_hand": "This is the subject's other hand, so it could not be checked. Check the id.",
}


@dataclass(frozen=True)
class Concern:
    """A reason to doubt that a sample belongs under its id, and the stored sample to compare it with."""

    kind: Kind
    subject: Subject  # somebody else for a duplicate, otherwise the sample's own
    sample_key: int
    score: float

    @property
    def topic(self) -> Topic:
        """An answer holds for every concern of the same topic."""
        return self.kind, self.subject.key


@dataclass(frozen=True)
class GallerySearch:
    probe: Probe
    ranking: Ranking
    last_entry: int  # of the search index, when the search began


def search_others(desk: Desk, sample: NewSample) -> GallerySearch | None:
    """The slow part, done before the transaction that stores a sample. None if that has no template."""
    if sample.findings.template is None:
        return None
    with desk.database.reading() as connection:
        last_entry, own = screening.last_entry(connection), subjects.find(connection, sample.subject_id)
    probe = Probe(Template.from_bytes(sample.findings.template))
    return GallerySearch(probe, desk.search(probe, except_subject=own.key if own else None)[0], last_entry)


def concerns_about(
    connection: Connection, own: Subject | None, search: GallerySearch
) -> list[Concern] | None:
    """Inside the writing transaction, so that what another program stored meanwhile is checked too.

    Duplicates come first. None if so much has been stored that the search must be repeated.
    """
    latecomers = screening.subjects_since(connection, search.last_entry, MOST_LATECOMERS + 1)
    if len(latecomers) > MOST_LATECOMERS:
        return None
    own_samples = own_templates(connection, own.key) if own else {}
    scores = scores_by_key(search.probe, load_templates(connection, list(latecomers)) | own_samples)
    late = rank({key: scores[key] for key in latecomers if key in scores}, latecomers, len(latecomers))
    both = sorted(search.ranking.candidates + late.candidates, key=lambda it: -it.score)
    concerns: dict[int, Concern] = {}
    for candidate in look_alikes(Ranking(tuple(both), search.ranking.comparisons + late.comparisons)):
        key = candidate.subject_key
        is_settled = own and (own.key == key or duplicates.are_different(connection, own.key, key))
        if not is_settled and (other := subjects.with_key(connection, key)):
            concerns.setdefault(key, Concern("duplicate", other, candidate.sample_key, candidate.score))
    about_own = _against_own(connection, own, search.probe.template, own_samples, scores) if own else None
    return [*concerns.values(), *filter(None, [about_own])]


def is_flagged(sample: Sample, kind: Kind) -> bool:
    """Whether it was stored despite this concern, and nobody has judged it since."""
    return sample.review_state == "queued" and REASONS[kind] in sample.review_reason


def look_alikes(ranking: Ranking) -> list[Candidate]:
    """At the default risk: a stricter one for naming people must not let duplicates through."""
    needed = threshold(DEFAULT_RISK, ranking.comparisons)
    return [candidate for candidate in ranking.candidates if candidate.score >= needed]


def own_templates(connection: Connection, subject_key: int) -> dict[int, Template]:
    return load_templates(connection, screening.searched_samples(connection, subject_key, MOST_OWN_SAMPLES))


def _against_own(
    connection: Connection,
    own: Subject,
    template: Template,
    stored: Mapping[int, Template],
    scores: Mapping[int, float],
) -> Concern | None:
    """Both mappings are by sample key."""
    if not stored:
        return None
    same_hand = {key: scores[key] for key, it in stored.items() if not template.is_other_hand(it)}
    if not same_hand:
        return Concern("other_hand", own, max(stored), 0.0)
    ranking = rank(same_hand, dict.fromkeys(same_hand, own.key), len(same_hand))
    [best] = ranking.candidates
    if decide(ranking).decision == "no_match":
        return Concern("mismatch", own, best.sample_key, best.score)
    # A flagged sample passes its flag on, or a second picture of a wrong hand would get in on its word.
    witness = existing_sample(connection, best.sample_key)
    if is_flagged(witness, "mismatch"):
        return Concern("mismatch", own, first := min(same_hand), scores[first])
    return Concern("other_hand", own, min(stored), 0.0) if is_flagged(witness, "other_hand") else None
