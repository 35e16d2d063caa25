"""What a reader must know before any figure."""

from collections.abc import Iterator, Sequence

from workstation.evaluation.measures.figures import (
    SystemFigures,
)
from workstation.evaluation.outcome import Outcome
from workstation.evaluation.settings import Settings
from workstation.support.translation import tr


def remarks(outcome: Outcome) -> list[str]:
    counts = outcome.figures.counts
    system = outcome.figures.systems[0]
    text = tr("{samples:,} samples of {hands:,} hands of {subjects:,} subjects.")
    lines = [text.format(samples=counts.samples, hands=counts.hands, subjects=counts.subjects)]
    unsided = [it.labels.get("side") for it in outcome.cohort.members if not it.labelled_side]
    if odd := [label for label in unsided if label]:
        text = tr('Side labels that say neither left nor right, such as "{label}": {count:,}.')
        lines.append(text.format(label=odd[0], count=len(odd)))
        lines.append(tr("Detection told those sides."))
    elif unsided and counts.hands > counts.subjects:
        lines.append(tr("Where there is no side label, detection told left hands from right ones."))
    if outcome.settings.database:
        lines.append(tr("Files that an import could not read are not stored, and so are in no figure."))
    if counts.training_samples:
        text = tr("{count:,} training samples are used only for fitting.", "", counts.training_samples)
        lines.append(text.format(count=counts.training_samples))
    scored = system.verification.different_hand_pairs + system.unreported.different_hand_pairs
    possible = counts.possible_different_hand_pairs
    if scored < possible:
        text = tr("Different-hand pairs are a sample: {scored:,} of {total:,}, drawn with seed {seed}.")
        lines.append(text.format(scored=scored, total=possible, seed=outcome.settings.seed))
        lines.append(tr("Every same-hand pair is scored."))
    searched = system.identification.rank1.total
    if searched < counts.probe_samples:
        text = tr("Rank-1 rests on {searched:,} of {count:,} probes.", "", counts.probe_samples)
        lines.append(text.format(searched=searched, count=counts.probe_samples))
    if not system.verification.same_hand_pairs:
        lines.append(tr("No hand has two samples, so misses cannot be measured."))
    if not possible:
        lines.append(tr("There is only one hand, so false matches cannot be measured."))
    if outcome.left_out:
        text = tr("Rows or files that are left out of every figure: {count:,}.")
        lines.append(text.format(count=len(outcome.left_out)))
    return [*lines, *_constants(outcome.settings), *outcome.remarks, *_unreported(outcome.figures.systems)]


def _constants(settings: Settings) -> Iterator[str]:
    for name, table in settings.changed_constants().items():
        if settings.may_use(name):
            text = tr("Changed constants of {name}: {constants}.")
        else:
            text = tr("The changed constants of {name} had no effect: the finder was {finder}.")
        constants = ", ".join(f"{key} = {value}" for key, value in table.items())
        yield text.format(name=name, constants=constants, finder=settings.finder)


def _unreported(systems: Sequence[SystemFigures]) -> Iterator[str]:
    for it in systems:
        same = it.unreported.same_hand_pairs
        different = it.unreported.different_hand_pairs
        if same or different:
            text = tr(
                "Pairs with no score in {file}: {same:,} of one hand, which count as refused, and "
                "{different:,} of different hands, which are left out. A search that lacks a score is a miss."
            )
            yield text.format(file=it.name, same=same, different=different)
