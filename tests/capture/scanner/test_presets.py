import pytest

from workstation.capture.scanner.presets import Preset


@pytest.mark.parametrize(
    ("offered_dpi", "fast", "detailed"),
    [
        ((50, 75, 150, 300, 600), 75, 300),
        ((1200, 600, 100, 72), 100, 600),
        ((300, 600), 300, 300),
        ((50, 60), 60, 60),
        ((), None, None),
    ],
)
def test_a_preset_takes_the_lowest_offered_resolution_that_is_enough(offered_dpi, fast, detailed):
    assert (Preset.FAST.dpi_among(offered_dpi), Preset.DETAILED.dpi_among(offered_dpi)) == (fast, detailed)
