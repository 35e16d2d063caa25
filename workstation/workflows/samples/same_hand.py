"""Whether a correction helps: a sample's scores against the same hand's others, now and uncorrected."""

from dataclasses import dataclass, field

from workstation.detection.corrections import NO_CORRECTIONS
from workstation.matching.decision import DEFAULT_RISK, threshold
from workstation.matching.elastic import Probe
from workstation.matching.search.fusion import fuse
from workstation.matching.search.gallery import scores_by_key
from workstation.matching.template import Template
from workstation.storage.hands import samples
from workstation.storage.records import Sample
from workstation.workflows.desk import Desk
from workstation.workflows.existing_records import existing_sample
from workstation.workflows.samples.analysis import Analysis, reanalyse
from workstation.workflows.samples.stored_templates import own_templates

MOST_COMPARED = 8  # each is detected again for its ROIs, and scored many times a second


@dataclass(frozen=True)
class Scores:
    fused: float | None = None  # against all together, as a search would. None if there is nothing to match.
    by_key: dict[int, float] = field(default_factory=dict)


@dataclass(frozen=True)
class SameHand:
    others: dict[int, Sample] = field(default_factory=dict)  # by key, the latest first
    templates: dict[int, Template] = field(default_factory=dict)
    automatic: Scores = field(default_factory=Scores)
    count: int = 0  # of all the others, of which only the latest are compared

    def scores(self, template: Template | None) -> Scores:
        return _scores(template, self.templates)


def same_hand(desk: Desk, sample_key: int, analysis: Analysis) -> SameHand:
    """The subject's searched samples of this side, and mirror images. Raises RefusedError."""
    desk.refresh_subject_of(sample_key)
    with desk.database.reading() as connection:
        subject_id = existing_sample(connection, sample_key).subject_id
        if (subject_key := samples.subject_key(connection, sample_key)) is None:
            return SameHand()
        templates = own_templates(connection, subject_key)
        stored = {it.key: it for it in samples.of_subject(connection, subject_id)}
    templates.pop(sample_key, None)
    keys = sorted(_of_this_hand(analysis.template, templates), reverse=True)
    if not keys:
        return SameHand()
    compared = {key: templates[key] for key in keys[:MOST_COMPARED]}
    automatic = reanalyse(analysis, NO_CORRECTIONS) if analysis.corrections else analysis
    others = {key: stored[key] for key in compared}
    return SameHand(others, compared, _scores(automatic.template, compared), len(keys))


def _of_this_hand(own: Template | None, templates: dict[int, Template]) -> set[int]:
    other_side = {key: it for key, it in templates.items() if own and own.is_other_side(it)}
    needed = threshold(DEFAULT_RISK, len(other_side))
    return templates.keys() - {key for key, it in _scores(own, other_side).by_key.items() if it < needed}


def _scores(own: Template | None, templates: dict[int, Template]) -> Scores:
    if own is None or not templates:
        return Scores()
    by_key = scores_by_key(Probe(own), templates)
    best_first = sorted(by_key, key=lambda key: -by_key[key])
    return Scores(fuse([by_key[it] for it in best_first], [templates[it] for it in best_first]), by_key)
