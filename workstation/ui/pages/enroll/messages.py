"""What the Enroll page's banner says in each state."""

from collections.abc import Sequence

from workstation.support.translation import tr
from workstation.ui.pages.page import Message, ask_for_hand, reasons
from workstation.ui.pages.pair import likeness_in_words
from workstation.workflows.recognition.reception import Need
from workstation.workflows.recognition.visit import SAMPLES_A_VISIT, Question, Visit
from workstation.workflows.samples.analysis import Analysis


def first_few(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + ("…" if names[most:] else "")


def prompt(need: Need, subject_id: str, held: Analysis | None, *, is_live: bool) -> Message:
    match need:
        case "id":
            ask = tr("Scan their badge, or type an id and Enter. Press Enter when they consent.")
            return "muted", "account-plus-outline", tr("Who is next?"), ask
        case "consent":
            headline = tr("Does {subject} consent?").format(subject=subject_id)
            ask = tr("Tell them what the note says. Press Enter when they agree.")
            return "accent", "file-sign", headline, ask
        case "sample" if is_live:
            ask = tr(
                "They raise a palm, and the camera takes the samples. Space takes a hand that is up already."
            )
            return "accent", "hand-front-right-outline", tr("Ready for a sample"), ask
        case "sample":
            return "accent", "hand-front-right-outline", tr("Ready for a sample"), ask_for_hand()
        case "owner":
            return _not_yet(tr("Enter the subject and consent."))
        case "decision":
            assert held is not None
            ask = tr("Press K if this is the hand of {subject}, or Esc to discard it.")
            return _not_yet(f"{reasons(held)} {ask.format(subject=subject_id)}".strip())
        case "correction":
            assert held is not None
            return unusable(held)


def _not_yet(detail: str) -> Message:
    return "warn", "help-circle", tr("Not enrolled yet"), detail


def viewing(file_name: str) -> Message:
    return "accent", "timer-sand", tr("Choosing the best frames…"), file_name


def unusable(analysis: Analysis) -> Message:
    if analysis.detection.status == "doubtful":  # it waits for a word on which hand is meant
        return _not_yet(reasons(analysis))
    advice = tr("Take another, or correct this one by hand.")
    return "bad", "close-circle", tr("Not usable, not enrolled"), f"{reasons(analysis)}\n{advice}"


def doubtful(analysis: Analysis) -> Message:
    choice = tr("Space takes another; K keeps this one.")
    return "warn", "alert", tr("Doubtful sample"), f"{reasons(analysis)}\n{choice}"


def counted(visit: Visit, analysis: Analysis, *, is_live: bool) -> Message:
    is_good = analysis.detection.status == "ok"
    headline = tr("Good sample, {done} of {total}") if is_good else tr("Sample kept, {done} of {total}")
    headline = headline.format(done=visit.sample_count, total=visit.sample_total)
    return "good", "check-circle", headline, _ask_for_another(is_live=is_live)


def _ask_for_another(*, is_live: bool) -> str:
    if is_live:
        return tr("The camera takes the next when they tilt the hand a little.")
    return tr("Ask them to lift the hand and put it back, then press Space.")


def repeated() -> Message:
    detail = tr("This very image is already stored. Take a new one.")
    return "warn", "content-duplicate", tr("Same image again"), detail


def unmoved(*, is_live: bool) -> Message:
    detail = " ".join([tr("It adds nothing, and is not stored."), _ask_for_another(is_live=is_live)])
    return "warn", "content-duplicate", tr("The hand has not moved"), detail


def completed(visit: Visit) -> Message:
    headline = tr("{subject} is enrolled").format(subject=visit.subject_id)
    detail = tr(
        "%n samples are stored. Type the next id.",
        "%n sample is stored. Type the next id.",
        visit.sample_count,
    )
    return "good", "check-decagram", headline, detail


def corrected(subject_id: str, analysis: Analysis) -> Message:
    """Of a stored sample."""
    doubts = reasons(analysis)
    if analysis.template is None:
        consequence = tr("Until then it is left out of searches.")
        return "bad", "close-circle", tr("Stored, but not usable"), f"{doubts} {consequence}"
    headline = tr("Correction stored for {subject}") if analysis.corrections else tr("{subject}: as detected")
    headline = headline.format(subject=subject_id)
    if doubts:
        return "warn", "alert", headline, doubts
    return "good", "check-circle", headline, tr("Searches use it from now on.")


def two_ids() -> Message:
    ask = tr("Scan or type the id of the person at the desk again.")
    return "warn", "information", tr("Two ids at once"), ask


def ended_by_badge(visit: Visit, *, drops_sample: bool) -> Message:
    detail = tr("{subject} has {count} of {total} samples. Press Enter when the new person consents.")
    detail = detail.format(subject=visit.subject_id, count=visit.sample_count, total=SAMPLES_A_VISIT)
    if drops_sample:
        loss = tr("The last sample was not stored.")
        detail = f"{loss} {detail}"
    return "warn", "information", tr("Another badge was scanned"), detail


def discarded() -> Message:
    advice = tr("Ctrl+N takes another id; Space takes another sample.")
    return "warn", "information", tr("Not enrolled"), advice


def person_refused() -> Message:
    detail = tr("This sample was not stored, and the refusal is logged. Type the next id.")
    return "bad", "account-cancel-outline", tr("Enrollment refused"), detail


def asking(question: Question) -> Message:
    """The question, and what each answer does."""
    match question.kind:
        case "mismatch":
            headline = tr("Not the hand of {own}?")
            detail = tr(
                "It does not match their samples. Check the id.\nS stores it for review; D discards it."
            )
        case "other_hand":
            headline = tr("The other hand of {own}?")
            detail = tr("One hand cannot vouch for the other. Ask who they are.\nS stores it; D discards it.")
        case "unchecked":
            headline = tr("The hand of {own}?")
            detail = tr(
                "None of their samples can confirm it. Ask who they are.\nS stores it; D discards it."
            )
        case "also_enrolled":
            headline = tr("Also enrolled as {other}?")
            detail = tr("S stores it and flags the two records for merging.\nD stores it as somebody else’s.")
        case "already_enrolled":
            headline = tr("Already enrolled as {other}?")
            detail = tr("S: the same person. Go on as {other}.\nD: two people. Go on as {own}.")
    ids = {"own": question.attempt.visit.subject_id, "other": question.concern.subject.id}
    lines = [detail.format(**ids)]
    if question.is_duplicate:
        lines = [likeness_in_words(question.concern.score), *lines, tr("X: refuse. Nothing is stored.")]
    if question.concern.is_mirrored:
        lines.insert(1, tr("One of the two pictures is a mirror image."))
    return "warn", "account-question", headline.format(**ids), "\n".join(lines)
