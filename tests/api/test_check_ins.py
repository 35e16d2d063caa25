import pytest

import workstation
from workstation.workflows.subjects.detail_editing import set_alert_by_id


@pytest.mark.usefixtures("quick_keys")
def test_a_program_checks_people_in_but_nobody_with_an_alert(hand, tmp_path):
    with workstation.open_desk(tmp_path / "desk.db", "several unrelated words") as desk:
        for subject, person in (("a", 1), ("b", 2)):
            desk.enroll(subject, hand(person), "Signed")
        assert desk.identify(hand(1, 1)).check_in is None
        first = desk.identify(hand(1, 1), check_in=True).check_in
        assert (first.subject, first.how, first.earlier) == ("a", "match", None)
        assert desk.verify("a", hand(1, 1), check_in=True).check_in.earlier == first.time
        assert desk.verify("b", hand(1, 1)).owner == "a"
        set_alert_by_id(desk._desk, "a", "Do not admit")
        barred = desk.verify("a", hand(1, 1), check_in=True)
        assert not barred and (barred.subject, barred.alert, barred.check_in) == (None, "Do not admit", None)
