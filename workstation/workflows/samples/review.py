"""The review queue, and what the operator decides about a stored sample."""

from collections.abc import Iterable
from dataclasses import replace

from workstation.detection.corrections import Corrections
from workstation.detection.names import FinderName
from workstation.storage.database import Connection
from workstation.storage.hands import review, samples
from workstation.storage.records import Findings, Judgement, ReviewFilter, Sample
from workstation.support.translation import tr
from workstation.workflows import audit
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.existing_records import existing_sample
from workstation.workflows.recognition.overruling import check_may_accept
from workstation.workflows.recognition.own_samples import store_findings
from workstation.workflows.samples.analysis import Analysis, analyse
from workstation.workflows.samples.queue_search import sought_words
from workstation.workflows.samples.stored_templates import index_stored
from workstation.workflows.samples.templates import findings_of
from workstation.workflows.typed_text import clean_text


def queue(desk: Desk, shown: ReviewFilter, search: str = "") -> list[int]:
    """Sample keys, worst first. Each word of `search` must be in the id, name, file name or a reason."""
    words = sought_words(search)
    with desk.database.reading() as connection:
        return (
            review.keys_holding(connection, shown, words)
            if words
            else review.keys_worst_first(connection, shown)
        )


def waiting_count(desk: Desk) -> int:
    with desk.database.reading() as connection:
        return review.waiting_count(connection)


def describe(desk: Desk, sample_keys: Iterable[int]) -> dict[int, Sample]:
    """Samples that are gone are left out."""
    with desk.database.reading() as connection:
        return {key: sample for key in sample_keys if (sample := samples.find(connection, key))}


def accept(desk: Desk, sample_key: int) -> tuple[Judgement, Judgement]:
    """Takes the sample off the queue and, if it has a subject, vouches for it. Raises RefusedError.

    Returns how it stood before and after.
    """
    check_may_accept(desk, sample_key)
    with desk.database.writing() as connection:
        sample = existing_sample(connection, sample_key)
        if sample.status == "failed":
            raise RefusedError(tr("This sample has nothing to match. Place its fingers, or reject it."))
        return _judge(desk, connection, sample, Judgement("accepted", is_vouched=bool(sample.subject_id)))


def reject(desk: Desk, sample_key: int, reason: str) -> tuple[Judgement, Judgement]:
    """As `accept`. The sample is kept, and no longer searched."""
    if not (reason := clean_text(reason)):
        raise RefusedError(tr("There is no reason. Say why the sample is rejected."))
    with desk.database.writing() as connection:
        sample = existing_sample(connection, sample_key)
        return _judge(desk, connection, sample, replace(sample.judgement, state="rejected", reason=reason))


def take_back(desk: Desk, sample_key: int, made: Judgement, earlier: Judgement) -> None:
    """Raises RefusedError."""
    if earlier.state == "accepted":
        check_may_accept(desk, sample_key)
    with desk.database.writing() as connection:
        if _judge(desk, connection, existing_sample(connection, sample_key), earlier)[0] != made:
            raise RefusedError(tr("That sample has been judged elsewhere since, so it stays as it is."))


def _judge(desk: Desk, connection: Connection, sample: Sample, new: Judgement) -> tuple[Judgement, Judgement]:
    review.judge(connection, sample.key, new)
    subject_key = samples.subject_key(connection, sample.key)
    if new.state == "accepted":
        audit.record(desk, connection, "accept", subject_key)
        if new.is_vouched and not sample.names_subject:
            audit.record(desk, connection, "vouch", subject_key)
    else:  # a judgement that is taken back counts as a correction
        audit.record(desk, connection, "reject" if new.state == "rejected" else "correction", subject_key)
    if sample.review_state == "rejected":
        index_stored(connection, sample.key)
    return sample.judgement, new


def detect_again(desk: Desk, sample_key: int, finder: FinderName) -> None:
    """Stores what another finder makes of the sample. Its corrections stay."""
    sample, analysis = reanalyse(desk, sample_key, finder)
    store_reanalysed(desk, sample, analysis)


def reanalyse(
    desk: Desk, sample_key: int, finder: FinderName, corrections: Corrections | None = None
) -> tuple[Sample, Analysis]:
    """The sample as it is stored, and what it would become."""
    sample, original = desk.sample_and_original(sample_key)
    corrections = sample.corrections if corrections is None else corrections
    parameters = replace(desk.parameters, finder=finder)
    return sample, analyse(original, parameters, corrections, file_name=sample.file_name)


def store_reanalysed(desk: Desk, sample: Sample, analysis: Analysis) -> None:
    findings = findings_of(analysis)
    desk.refresh_subject_of(sample.key)  # it may be checked against their others
    with desk.database.writing() as connection:
        stored = existing_sample(connection, sample.key)
        if stored.corrections != sample.corrections:
            raise RefusedError(tr("The sample was corrected meanwhile. Try again."))
        store_correction(desk, connection, stored, analysis, findings)


def store_correction(
    desk: Desk, connection: Connection, stored: Sample, analysis: Analysis, findings: Findings
) -> None:
    samples.set_finder(connection, stored.key, analysis.parameters.finder)
    samples.set_corrections(connection, stored.key, analysis.corrections)
    store_findings(connection, stored, findings)
    audit.record(desk, connection, "correction", samples.subject_key(connection, stored.key))
