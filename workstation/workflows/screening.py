"""What a new sample is checked against: its subject's own samples, and everybody else's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from workstation.matching import elastic
from workstation.matching.decision import DEFAULT_RISK, decide, threshold
from workstation.matching.gallery import Candidate, Ranking, rank
from workstation.matching.template import Template
from workstation.storage import duplicates, screening, subjects
from workstation.storage.database import Connection
from workstation.storage.records import Subject
from workstation.workflows.desk import Desk
from workstation.workflows.templates import load_templates

Kind = Literal["duplicate", "mismatch", "other_hand"]
Topic = tuple[Kind, int]
MOST_OWN_SAMPLES = 32  # of each hand
SEARCHED_TOGETHER = 4  # in a batch, to share the cores. A search at the desk waits for no more.
MOST_LATECOMERS = 256  # with more, the gallery is searched again

# Stored with the sample, so they name nobody: the other person may be erased later.
REASONS: dict[Kind, str] = {
    "duplicate": "This hand looks like another subject's. Find duplicates on the Subjects page.",
    "mismatch": "This hand does not match the subject's other samples. Check the id.",
    "other_hand": "The first sample of the subject's other hand, so it could not be checked. Check the id.",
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
    ranking: Ranking
    last_entry: int  # of the search index, when the search began


def search_others(desk: Desk, probes: Sequence[tuple[str, Template]]) -> list[GallerySearch]:
    """For each subject id and template. The slow part, done before the transaction that stores a sample."""
    with desk.database.reading() as connection:
        last_entry = screening.last_entry(connection)
        owned = [(template, subjects.find(connection, subject_id)) for subject_id, template in probes]
    rankings = desk.search_each([(template, own.key if own else None) for template, own in owned])
    return [GallerySearch(ranking, last_entry) for ranking in rankings]


def concerns_about(
    connection: Connection, own: Subject | None, template: Template, search: GallerySearch
) -> list[Concern] | None:
    """Inside the writing transaction, so that what another program stored meanwhile is checked too.

    Duplicates come first. None if so much has been stored that the search must be repeated.
    """
    latecomers = screening.subjects_since(connection, search.last_entry, MOST_LATECOMERS + 1)
    if len(latecomers) > MOST_LATECOMERS:
        return None
    late = ranked(template, load_templates(connection, list(latecomers)), latecomers)
    both = sorted(search.ranking.candidates + late.candidates, key=lambda it: -it.score)
    concerns: dict[int, Concern] = {}
    for candidate in look_alikes(Ranking(tuple(both), search.ranking.comparisons + late.comparisons)):
        key = candidate.subject_key
        is_settled = own and (own.key == key or duplicates.are_different(connection, own.key, key))
        if not is_settled and (other := subjects.with_key(connection, key)):
            concerns.setdefault(key, Concern("duplicate", other, candidate.sample_key, candidate.score))
    about_own = _against_own(connection, own, template) if own else None
    return [*concerns.values(), *filter(None, [about_own])]


def look_alikes(ranking: Ranking) -> list[Candidate]:
    """At the default risk: a stricter one for naming people must not let duplicates through."""
    needed = threshold(DEFAULT_RISK, ranking.comparisons)
    return [candidate for candidate in ranking.candidates if candidate.score >= needed]


def own_templates(connection: Connection, subject_key: int) -> dict[int, Template]:
    return load_templates(connection, screening.searched_samples(connection, subject_key, MOST_OWN_SAMPLES))


def ranked(probe: Template, templates: Mapping[int, Template], subject_keys: Mapping[int, int]) -> Ranking:
    """Both mappings are by sample key."""
    if not templates:
        return Ranking((), 0)
    [scores] = elastic.score([probe], list(templates.values()))
    owners = np.array([subject_keys[key] for key in templates])
    return rank(scores, np.array(list(templates)), owners, len(templates))


def _against_own(connection: Connection, own: Subject, template: Template) -> Concern | None:
    stored = own_templates(connection, own.key)
    if not stored:
        return None
    same_hand = {key: it for key, it in stored.items() if {it.side, template.side} != {"left", "right"}}
    if not same_hand:
        return Concern("other_hand", own, max(stored), 0.0)
    ranking = ranked(template, same_hand, dict.fromkeys(same_hand, own.key))
    [best] = ranking.candidates
    is_stranger = decide(ranking).decision == "no_match"
    return Concern("mismatch", own, best.sample_key, best.score) if is_stranger else None
