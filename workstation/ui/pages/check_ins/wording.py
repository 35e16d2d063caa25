"""The words of the lists: their titles, their cells, and what an empty one says."""

from workstation.support.local_times import clock_time
from workstation.support.translation import tr
from workstation.ui.text import local_time
from workstation.workflows.check_ins.lists import MOST_COUNTED, Kind, Line, Overview, Selection, Tally
from workstation.workflows.check_ins.recording import How

Cells = dict[str, str]  # by the column's title


def list_title(kind: Kind, count: int | None = None) -> str:
    title = {
        "arrivals": tr("Arrivals"),
        "came": tr("People who came"),
        "absent": tr("Not come"),
        "unenrolled": tr("Not enrolled"),
        "refusals": tr("Refused"),
    }[kind]
    if count is None:
        return title
    is_cut = kind in ("arrivals", "refusals") and count > MOST_COUNTED
    return f"{title} ({MOST_COUNTED:,}+)" if is_cut else f"{title} ({count:,})"


def cells_of(line: Line, selection: Selection) -> Cells:
    """But for the roster's columns. Every line of a list has the same titles."""
    it = line.what
    is_one_day = selection.period.first == selection.period.last

    def when(stored: str | None) -> str:
        if stored is None:
            return ""
        return clock_time(stored) if is_one_day else local_time(stored)

    who = {tr("Id"): line.person.id, tr("Name"): line.person.name}
    alert = tr("Alert: {alert}").format(alert=line.alert) if line.alert else ""
    if not isinstance(it, Tally):
        again = tr("Already checked in at {time}").format(time=clock_time(it.earlier)) if it.earlier else ""
        proof = {tr("How"): _how(it.how)} if selection.kind == "arrivals" else {}
        note = _joined(it.reason, again, alert)
        return {tr("Time"): when(it.time), **who, **proof, tr("Operator"): it.operator, tr("Note"): note}
    refused = tr("Refused at {time}").format(time=when(it.refused)) if it.refused else ""
    times = {tr("First came"): when(it.first)}
    if selection.kind == "came":
        times |= {tr("Last came"): when(it.last), tr("Arrivals"): f"{it.arrival_count:,}"}
    unenrolled = (
        tr("Not enrolled") if line.person.subject_key is None and selection.kind != "unenrolled" else ""
    )
    note = _joined(alert, refused, unenrolled)
    return {**who, **({} if selection.kind == "absent" else times), tr("Note"): note}


def when_empty(selection: Selection, found: Overview) -> str:
    if selection.period.last < found.first_kept_day and selection.kind != "unenrolled":
        return tr("The check-ins of these days are past the retention period, and deleted.")
    if selection.search.strip():
        return tr("Nobody on this list fits the search. Esc clears it.")
    nobody_came = tr("Nobody has checked in. A match on Identify checks a person in, and so does Admit.")
    return {
        "arrivals": nobody_came,
        "came": nobody_came,
        "absent": tr("Nobody who is expected is missing."),
        "unenrolled": tr("Nobody on the roster is waiting to be enrolled."),
        "refusals": tr("Nobody was refused."),
    }[selection.kind]


def footnote(selection: Selection, found: Overview) -> str:
    if found.has_roster:
        expected = tr("Those on the roster are expected.")
    else:
        expected = tr("There is no roster, so those who are enrolled are expected.")
    if found.kept_days is None:
        return " ".join([expected, tr("Check-ins are kept with no limit.")])
    kept = tr("Check-ins are kept for %n days.", "Check-ins are kept for %n day.", found.kept_days)
    gone = tr("So nothing is known of the days before {day}.").format(day=found.first_kept_day)
    return " ".join([expected, kept, *([gone] if selection.period.first < found.first_kept_day else [])])


def _how(how: How) -> str:
    return {
        "match": tr("Hand matched"),
        "verify": tr("Id verified"),
        "by_eye": tr("Compared by eye"),
        "admitted": tr("Admitted"),
        "refused": tr("Refused"),
    }[how]


def _joined(*remarks: str) -> str:
    return " · ".join(filter(None, remarks))
