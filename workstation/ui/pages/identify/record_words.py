"""A recognized person's check-in and fields, in the few words that a verdict has room for."""

from workstation.support.local_times import clock_time
from workstation.support.translation import tr
from workstation.workflows.check_ins.recording import CheckIn
from workstation.workflows.verdicts.records import Recognition

MOST_FIELDS = 6
MOST_TITLE_CHARS = 20
MOST_VALUE_CHARS = 40
LINE_CHARS = 32  # short fields share a line, so that none is broken in the middle


def checked_in(check_in: CheckIn) -> str:
    if check_in.earlier:
        return tr("Already checked in at {time}.").format(time=clock_time(check_in.earlier))
    return tr("Checked in at {time}.").format(time=clock_time(check_in.time))


def standing(person: Recognition) -> str:
    if person.is_enrolled_picture:
        return tr("This is the very picture that was enrolled, so nobody is checked in.")
    return checked_in(person.check_in) if person.check_in else ""


def fields(person: Recognition) -> str:
    entries = [
        f"{_shortened(title, MOST_TITLE_CHARS)}: {_shortened(value, MOST_VALUE_CHARS)}"
        for title, value in person.fields.items()
    ]
    if len(entries) > MOST_FIELDS:
        entries[MOST_FIELDS:] = [tr("%n more on Subjects", "", len(entries) - MOST_FIELDS)]
    lines: list[str] = []
    for entry in entries:
        if lines and len(joined := f"{lines[-1]} · {entry}") <= LINE_CHARS:
            lines[-1] = joined
        else:
            lines.append(entry)
    return "\n".join(lines)


def _shortened(text: str, most_chars: int) -> str:
    """To one line."""
    line = " ".join(text.split())
    return line if len(line) <= most_chars else f"{line[: most_chars - 1].rstrip()}…"
