import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from workstation.matching import features
from workstation.matching.template import Template

MOST_BYTES = 16_000


@st.composite
def templates(draw):
    rng = np.random.default_rng(draw(st.integers(0, 1000)))

    def cells(*shape):
        is_shown = draw(st.booleans())
        return (rng.integers(-7, 8, shape) * features.LEVEL * is_shown).astype(np.int8)

    return Template(
        cells(4, features.CHANNELS, features.ROWS, features.COLUMNS),
        draw(st.sampled_from([None, "left", "right"])),
        draw(st.booleans()),
        cells(features.CHANNELS, features.PALM_CELLS, features.PALM_CELLS),
    )


def assert_same(one, other):
    np.testing.assert_array_equal(one.maps, other.maps, strict=True)
    np.testing.assert_array_equal(one.palm, other.palm, strict=True)
    assert (one.side, one.is_single) == (other.side, other.is_single)


@given(templates())
def test_a_template_is_small_and_survives_bytes(template):
    stored = template.to_bytes()
    assert len(stored) + len(template.index_code()) < MOST_BYTES
    assert_same(Template.from_bytes(stored), template)


@given(templates())
def test_mirroring_twice_changes_nothing(template):
    assert_same(template.mirrored().mirrored(), template)


@given(templates().filter(lambda it: it.side))
def test_a_hand_and_its_mirror_image_have_one_index_code(template):
    assert template.mirrored().index_code() == template.index_code()
