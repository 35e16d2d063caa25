import pytest

from workstation.capture.scanner.scanning import missing

pytestmark = pytest.mark.skipif(bool(missing()), reason="needs python-sane")


def test_scan_enroll_restart_identify_and_turn_a_stranger_away(operator, hand_file):
    operator.choose_scanner()
    operator.admit("0412")
    for sample in range(2):
        operator.scan(hand_file(1, sample))
        assert operator.headline == f"Good sample, {sample + 1} of 3"
    assert all(card.projection.isVisible() for card in operator.page.stage.strips)
    operator.scan(hand_file(1, 2))
    assert operator.headline == "0412 is enrolled"
    operator.quit()

    operator.start()
    operator.press("Ctrl+2")
    operator.scan(hand_file(1, 3))
    assert operator.headline == "Match: 0412"
    assert operator.candidates() == ["0412"]
    comparison = operator.page.comparison
    assert all(tile.pixels is not None for tiles in comparison.probe + comparison.candidate for tile in tiles)

    operator.scan(hand_file(2))
    assert operator.headline == "No match"
    assert "0412" not in [*operator.candidates(), *operator.detail.split()]
