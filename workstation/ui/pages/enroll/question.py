"""The two hands that a question is about."""

from workstation.support.translation import tr
from workstation.ui.pages.pair import Record, record_of, stored_record
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.recognition.visit import Question


def records_for(desk: Desk, question: Question) -> tuple[Record, Record]:
    """Blocks. The new sample, and the stored one."""
    attempt = question.attempt
    concern = question.concern
    title = tr("Now, as {subject}").format(subject=attempt.visit.subject_id)
    new = record_of(title, tr("Not stored"), attempt.sample.analysis)
    try:
        return new, stored_record(desk, concern.subject, concern.sample_key)
    except RefusedError as error:  # the question still needs an answer
        return new, Record(concern.subject.id, str(error))
