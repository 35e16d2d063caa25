"""What the Enroll page's banner says in each state."""

from collections.abc import Sequence

from workstation.detection.names import Side
from workstation.support.translation import tr
from workstation.ui.pages.page import Means, Message, ask_for_hand, reasons
from workstation.ui.pages.pair import likeness_in_words
from workstation.workflows.recognition.screening import is_strong
from workstation.workflows.samples.analysis import Analysis
from workstation.workflows.visits.attempt import Attempt
from workstation.workflows.visits.hands import VisitHands
from workstation.workflows.visits.questions import Question
from workstation.workflows.visits.reception import Need
from workstation.workflows.visits.visit import Visit

CONSENT_ICON = "file-sign"


def first_few(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + ("…" if names[most:] else "")


def prompt(need: Need, subject_id: str, held: Analysis | None, means: Means) -> Message:
    match need:
        case "id":
            ask = tr("Scan their badge, or type an id and Enter. Press Enter when they consent.")
            return "muted", "account-plus-outline", tr("Who is next?"), ask
        case "consent":
            return consent(subject_id)
        case "sample" if means == "camera":
            ask = tr(
                "They raise a palm, and the camera takes the samples. Space takes a hand that is up already."
            )
            return "accent", "hand-front-right-outline", tr("Ready for a sample"), ask
        case "sample":
            return "accent", "hand-front-right-outline", tr("Ready for a sample"), ask_for_hand(means)
        case "owner":
            return _not_yet(tr("Enter the subject and consent."))
        case "decision":
            assert held is not None
            ask = tr("Press K if this is the hand of {subject}, or Esc to discard it.")
            return _not_yet(f"{reasons(held)} {ask.format(subject=subject_id)}".strip())
        case "correction":
            assert held is not None
            return unusable(held)


def consent(subject_id: str, name: str = "") -> Message:
    headline = "\n".join(filter(None, [tr("Does {subject} consent?").format(subject=subject_id), name]))
    return "accent", CONSENT_ICON, headline, tr("Tell them what the note says. Press Enter when they agree.")


def _not_yet(detail: str) -> Message:
    return "warn", "help-circle", tr("Not enrolled yet"), detail


def viewing(file_name: str) -> Message:
    return "accent", "timer-sand", tr("Choosing the best frames…"), file_name


def unusable(analysis: Analysis) -> Message:
    if analysis.detection.status == "doubtful":  # it waits for a word on which hand is meant
        return _not_yet(reasons(analysis))
    advice = tr("Take another, or correct this one by hand.")
    return "bad", "close-circle", tr("Not usable, not enrolled"), f"{reasons(analysis)}\n{advice}"


def doubtful(analysis: Analysis, means: Means) -> Message:
    choice = tr("Space takes another; K keeps this one.")
    if means == "photos":
        choice = tr("K keeps this one; Esc or another photo discards it.")
    return "warn", "alert", tr("Doubtful sample"), f"{reasons(analysis)}\n{choice}"


def ambiguous(count: int) -> Message:
    ask = tr("Ask what tells them apart. Choose with Down, then press Enter. The last line makes a new id.")
    return "warn", "account-question", tr("Which of these %n people?", "", count), ask


def hand_title(side: Side | None, *, is_first: bool) -> str:
    if side is None:
        return tr("First hand") if is_first else tr("Second hand")
    return tr("Left hand") if side == "left" else tr("Right hand")


def _ask_for_due_hand(hands: VisitHands) -> str:
    match hands.side_of(hands.due):
        case "left":
            return tr("Now the left hand")
        case "right":
            return tr("Now the right hand")
        case None:
            return tr("Now the other hand")


def due(hands: VisitHands, means: Means) -> Message | None:
    """None unless something else is wanted than a sample of any hand."""
    if any(it.is_being_retaken for it in hands.due.samples):
        return retaking(hands)
    if not (hands.guides_both and hands.full_count):
        return None
    ask = {
        "camera": tr("They lower one hand, and raise the other."),
        "scanner": tr("Press Space when it lies flat."),
        "photos": tr("Add a photo of it."),
    }[means]
    detail = " ".join([ask, tr("E finishes with one hand.")])
    return "accent", "swap-horizontal", _ask_for_due_hand(hands), detail


def counted(attempt: Attempt, means: Means) -> Message:
    hands = attempt.visit.hands
    if attempt.hand is not hands.due and (other := due(hands, means)):
        return other
    is_good = attempt.sample.analysis.detection.status == "ok"
    headline = tr("Good sample, {done} of {total}") if is_good else tr("Sample kept, {done} of {total}")
    headline = headline.format(done=attempt.hand.count, total=hands.total(attempt.hand))
    return "good", "check-circle", headline, _ask_for_another(means)


def same_hand_again(hands: VisitHands) -> Message:
    detail = tr("The same hand or side again is not stored. If its side was misread, press H and then K.")
    return "warn", "swap-horizontal", _ask_for_due_hand(hands), detail


def retaking(hands: VisitHands) -> Message:
    detail = tr("The next sample of that hand takes its place. Until then it stays; E keeps it and finishes.")
    if hands.guides_both:
        detail = f"{_ask_for_due_hand(hands)}. {detail}"
    return "accent", "camera-retake-outline", tr("Take that sample again"), detail


def deleted(visit: Visit) -> Message:
    detail = tr("It is gone from the database. Take another.")
    if visit.sample_count:
        detail = " ".join([detail, tr("E finishes without it.")])
    return "warn", "delete-outline", tr("Sample deleted"), detail


def _ask_for_another(means: Means) -> str:
    return {
        "camera": tr("The camera takes the next when they tilt the hand a little."),
        "scanner": tr("Ask them to lift the hand and put it back, then press Space."),
        "photos": tr("Add another photo of the same hand, or press E to finish."),
    }[means]


def repeated() -> Message:
    detail = tr("This very image is already stored. Take a new one.")
    return "warn", "content-duplicate", tr("Same image again"), detail


def unmoved(means: Means) -> Message:
    detail = " ".join([tr("It adds nothing, and is not stored."), _ask_for_another(means)])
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
    detail = " ".join([_unfinished(visit, drops_sample), tr("Press Enter when the new person consents.")])
    return "warn", "information", tr("Another badge was scanned"), detail


def ended_by_typing(visit: Visit, *, drops_sample: bool) -> Message:
    ended = tr("It came during a visit, which has now ended.")
    detail = " ".join([ended, _unfinished(visit, drops_sample)])
    return "warn", "keyboard-off-outline", tr("Type the id again"), detail


def _unfinished(visit: Visit, drops_sample: bool) -> str:
    total = max(visit.sample_count, visit.hands.routine.hand_count * visit.hands.routine.samples_per_hand)
    standing = tr("{subject} has {count} of {total} samples.")
    standing = standing.format(subject=visit.subject_id, count=visit.sample_count, total=total)
    return " ".join([tr("The last sample was not stored."), standing]) if drops_sample else standing


def discarded() -> Message:
    advice = tr("Ctrl+N takes another id; Space takes another sample.")
    return "warn", "information", tr("Not enrolled"), advice


def person_refused(visit: Visit | None) -> Message:
    detail = tr("This sample was not stored, and the refusal is logged. Type the next id.")
    if visit:
        kept = tr(
            "%n earlier samples stay: Ctrl+D deletes one.",
            "%n earlier sample stays: Ctrl+D deletes it.",
            visit.sample_count,
        )
        detail = " ".join([detail, kept])
    return "bad", "account-cancel-outline", tr("Enrollment refused"), detail


def left_to_supervisor(question: Question, refusal: str) -> Message:
    others = tr("Or press S if it is {other}, or X to refuse.").format(other=question.concern.subject.id)
    return "warn", "account-lock-outline", tr("A supervisor must decide"), " ".join([refusal, others])


def _plain_likeness(score: float) -> str:
    return tr("Almost certainly one hand.") if is_strong(score) else tr("Alike: compare the creases.")


def asking(question: Question, *, needs_supervisor: bool, shows_score: bool) -> Message:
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
        score = question.concern.score
        likeness = likeness_in_words(score) if shows_score else _plain_likeness(score)
        lines = [likeness, *lines, tr("X: refuse. Nothing is stored.")]
    if needs_supervisor:
        lines.append(tr("D needs a supervisor."))
    if question.concern.is_mirrored:
        lines.insert(1, tr("One of the two pictures is a mirror image."))
    return "warn", "account-question", headline.format(**ids), "\n".join(lines)
