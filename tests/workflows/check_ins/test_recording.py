import pytest

from workstation.workflows import audit
from workstation.workflows.check_ins.recording import admit, check_in, refuse
from workstation.workflows.errors import RefusedError

pytestmark = pytest.mark.usefixtures("quick_keys", "clock")


def test_a_second_check_in_tells_of_the_first_of_that_local_day(desk, keys, clock):
    clock("2026-06-10 00:00")
    first = check_in(desk, keys["007"], "match")
    assert (first.time, first.earlier) == ("2026-06-09T22:00:00Z", None)
    assert check_in(desk, keys["007"], "verify").earlier == first.time
    assert check_in(desk, keys["008"], "match").earlier is None
    clock("2026-06-10 23:59:59.900")
    assert check_in(desk, keys["007"], "by_eye").earlier == first.time
    clock("2026-06-11 00:00")
    assert check_in(desk, keys["007"], "match").earlier is None


def test_a_refusal_is_not_an_arrival(desk, keys):
    refuse(desk, "007", "No ticket")
    assert check_in(desk, keys["007"], "match").earlier is None


def test_an_operator_admits_and_refuses_and_the_log_says_who(desk, keys):
    desk.operator, desk.role = "Kim", "operator"
    made = admit(desk, " 009 ", " Passport\nseen ")
    assert (made.subject_id, made.name, made.operator, made.reason) == (
        "009",
        "Cy Ray",
        "Kim",
        "Passport seen",
    )
    assert refuse(desk, "009", "Came back without it").earlier == made.time
    assert [(it.action, it.operator) for it in audit.entries(desk)] == [
        ("turn_away", "Kim"),
        ("admit", "Kim"),
    ]
    assert {it.subject.subject_id for it in audit.entries(desk)} == {"009"}
    assert desk.subject("009") is None


@pytest.mark.parametrize(
    ("subject_id", "reason", "cause"),
    [("7", "Card", "Nobody with the id 7"), ("007", " ", "no reason"), ("007", "x" * 501, "over 500")],
)
def test_a_ruling_needs_a_known_person_and_a_reason(desk, keys, subject_id, reason, cause):
    with pytest.raises(RefusedError, match=cause):
        admit(desk, subject_id, reason)
    assert audit.entries(desk) == []
