from pathlib import Path

import pytest

from workstation.evaluation import calibrating
from workstation.matching.calibration import Calibration, shipped

CALIBRATE = ("calibrate", "labels.csv", "--out", "fitted.json")


def write_labels(rows):
    Path("labels.csv").write_text("file,subject,group\n" + "".join(f"{a},{b},{c}\n" for a, b, c in rows))


@pytest.fixture
def few_suffice(monkeypatch):
    monkeypatch.setattr(calibrating, "LEAST_PAIRS", 4)
    monkeypatch.setattr(calibrating, "_TAIL_SHARE", 0.4)
    monkeypatch.setattr(calibrating, "_LEAST_IN_TAIL", 1)


@pytest.mark.usefixtures("few_suffice")
def test_every_second_person_is_fitted_on_and_the_others_are_checked_within_their_groups(crease, hand_file):
    desk = [(hand_file(it), it, "desk") for it in range(1, 8)] + [(hand_file(1, 1), 1, "desk")]
    # Counted within their own group, these two would fall on different sides.
    door = [(hand_file(it, 1), it, "door") for it in (2, 4)]
    write_labels([*desk, *door, ("broken.jpg", 2, "door")])
    Path("fitted.json").write_text(shipped().to_json())
    result = crease(*CALIBRATE, status=1)
    assert "broken.jpg: " in result.stderr
    fitted, _, of_desk, of_door, _ = result.stdout.splitlines()
    assert fitted == "Fitted on pairs of strangers: desk 9."
    assert of_desk.startswith("desk: 3 pairs, new ")
    assert of_door.startswith("door: 1 pairs, new ")
    assert of_desk.endswith("shipped too few to measure and too few to measure")
    constants = Calibration.from_json(Path("fitted.json").read_text())
    assert constants != shipped()
    assert constants.finger.mean == pytest.approx(shipped().finger.mean, abs=0.05)


def test_too_few_people_are_refused_before_any_picture_is_read(crease):
    write_labels([(f"missing {it}.png", it, "") for it in range(20)])
    assert "the most is 45. Give whole hands of 130 people" in crease(*CALIBRATE, status=2).stderr
    assert not Path("fitted.json").exists()


def test_a_group_for_each_picture_is_refused(crease):
    write_labels([(f"missing {it}.png", it, it) for it in range(40)])
    assert '"group" has over 30 values' in crease(*CALIBRATE, status=2).stderr


@pytest.mark.parametrize("content", [b"[1]", b'{"tails": 3}', b"\xff\xd8", b"file,subject\n"])
def test_another_kind_of_file_is_not_replaced(crease, content):
    write_labels([])
    Path("fitted.json").write_bytes(content)
    assert "is not an earlier calibration" in crease(*CALIBRATE, status=2).stderr
    assert Path("fitted.json").read_bytes() == content
