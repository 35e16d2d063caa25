"""For tests of verdicts: who has been checked in, and a field to show."""

from workstation.storage.people import fields
from workstation.workflows.check_ins import days, lists
from workstation.workflows.subjects.detail_editing import set_value


def checked_in(desk):
    """Who and how: the arrivals from the oldest, and then the refusals."""
    period = days.Period(days.today() - days.ONE_DAY, days.today())  # a test may run over midnight
    selections = (lists.Selection(kind, period) for kind in ("arrivals", "refusals"))
    return [(line.person.id, line.what.how) for it in selections for line in lists.every_line(desk, it)]


def give_seat(desk, subject_id, seat):
    with desk.database.writing() as connection:
        fields.set_columns(connection, {"seat": "Seat"})
    set_value(desk, desk.subject(subject_id).key, "Seat", seat)
