"""An answer of `identify` or `verify`, as JSON and in words."""

from workstation.support.local_times import clock_time
from workstation.workflows.check_ins.recording import CheckIn
from workstation.workflows.recognition.risk import one_in
from workstation.workflows.verdicts.records import Identification

_NAMES_SHOWN = {"match": 1, "review": 3}  # a stranger gets no name, not even the nearest


def search_record(name: str, answer: Identification) -> dict[str, object]:
    candidates = [{"subject": it.subject_id, "score": it.score} for it in answer.candidates]
    return _record(name, answer, {"candidates": candidates})


def claim_record(name: str, answer: Identification) -> dict[str, object]:
    score = answer.candidates[0].score if answer.candidates else None
    owner = answer.owner.candidate.subject_id if answer.owner else None
    return _record(name, answer, {"score": score, "owner": owner})


def answer_line(name: str, answer: Identification, *, checks_in: bool) -> str:
    shown = answer.candidates[: 1 if answer.recognition else _NAMES_SHOWN.get(answer.decision, 0)]
    names = [f"{candidate.subject_id} (score {answer.score_text(candidate)})" for candidate in shown]
    sentences = [f"{name}: {', '.join([answer.decision.replace('_', ' '), *names])}.", answer.reason]
    if answer.owner:
        sentences.append(f"It is the hand of {answer.owner.candidate.subject_id}.")
    if answer.alert:
        sentences.append(f"ALERT: {answer.alert.rstrip('.')}.")
    if answer.is_enrolled_picture:
        sentences.append("This is the very picture that was enrolled.")
    if answer.risk:
        sentences.append(f"At most 1 stranger in {one_in(answer.risk)} is named.")
    if answer.recognition:
        sentences += [f"{title}: {value}." for title, value in answer.recognition.fields.items()]
    if checks_in:
        sentences.append(_check_in_words(answer.check_in))
    return " ".join(sentences)


def _check_in_words(check_in: CheckIn | None) -> str:
    if check_in is None:
        return "Not checked in."
    earlier = f"; already checked in at {clock_time(check_in.earlier)}" if check_in.earlier else ""
    return f"Checked in at {clock_time(check_in.time)}{earlier}."


def _record(name: str, answer: Identification, particulars: dict[str, object]) -> dict[str, object]:
    return {
        "file": name,
        "decision": answer.decision,
        **particulars,
        "reason": answer.reason,
        "stranger_risk": answer.stranger_risk,
        "risk": answer.risk,
        "mirrored": answer.is_mirrored,
        "alert": answer.alert or None,
        "fields": dict(answer.recognition.fields) if answer.recognition else {},
        "enrolled_picture": answer.is_enrolled_picture,
        "check_in": _check_in_record(answer.check_in) if answer.check_in else None,
    }


def _check_in_record(check_in: CheckIn) -> dict[str, object]:
    return {
        "subject": check_in.subject_id,
        "time": check_in.time,
        "operator": check_in.operator,
        "how": check_in.how,
        "earlier": check_in.earlier,
    }
