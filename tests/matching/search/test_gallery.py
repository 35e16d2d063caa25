from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workstation.matching import features
from workstation.matching.elastic import Probe
from workstation.matching.search.code_index import CodeIndex
from workstation.matching.search.gallery import Gallery, shortlist_size
from workstation.matching.template import Template


def noise(seed, shift=(0, 0)):
    """A made-up template: enough to tell whether the search finds what it should."""
    rng = np.random.default_rng(seed)

    def maps(rows, columns, count):
        planes = cv2.GaussianBlur(rng.normal(0, 60, (rows, columns, 2 * count)), (0, 0), 0.7)
        cells = planes.clip(-120, 120).astype(np.int8).transpose(2, 0, 1).reshape(count, 2, rows, columns)
        return np.roll(cells, shift, axis=(2, 3))

    fingers = maps(features.ROWS, features.COLUMNS, 4)
    return Template(fingers, "right", palm=maps(features.PALM_CELLS, features.PALM_CELLS, 1)[0])


def lone_finger(hand):
    return Template(hand.maps[[2] * 4], None, is_single=True)


VIEWS = {
    "mirror image": Template.mirrored,
    "fingers": Template.without_palm,
    "palm": lambda hand: replace(hand, maps=np.zeros_like(hand.maps)),
    "lone finger": lone_finger,
    "mirrored lone finger": lambda hand: lone_finger(hand.mirrored()),
}


@pytest.fixture(scope="module")
def enrolled():
    return {key: noise(key) for key in range(700)}


def gallery_of(templates, loads=None):
    def load(keys):
        if loads is not None:
            loads.extend(keys)
        return {key: templates[key] for key in keys if key in templates}

    gallery = Gallery(load)
    gallery.add(
        list(templates),
        [key // 2 for key in templates],
        b"".join(it.index_code() for it in templates.values()),
    )
    return gallery


def test_a_large_gallery_is_searched_through_its_shortlist(enrolled):
    loads = []
    ranking = gallery_of(enrolled, loads).search(Probe(noise(601, shift=(2, -5))))
    assert (ranking.candidates[0].subject_key, ranking.candidates[0].sample_key) == (300, 601)
    assert ranking.comparisons == 700
    assert len(loads) <= shortlist_size(700) + 3
    assert len({candidate.subject_key for candidate in ranking.candidates}) == 10


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("side", ["right", "left"])
@pytest.mark.parametrize("role", ["probe", "enrolled"])
def test_a_part_or_a_mirror_image_is_found_through_the_shortlist(enrolled, view, side, role):
    stored, probe = (replace(it, side=side) for it in (noise(601), noise(601, shift=(2, -4))))
    if role == "probe":
        probe = VIEWS[view](probe)
    else:
        stored = VIEWS[view](stored)
    first = gallery_of(enrolled | {601: stored}).search(Probe(probe)).candidates[0]
    assert first.sample_key == 601
    assert first.score > 8


def test_a_search_can_keep_to_one_subject_or_skip_one(enrolled):
    gallery = gallery_of(enrolled)
    assert [it.subject_key for it in gallery.search(Probe(enrolled[8]), only_subject=5).candidates] == [5]
    assert 4 not in [it.subject_key for it in gallery.search(Probe(enrolled[8]), except_subject=4).candidates]


def test_a_sample_that_is_gone_is_never_a_candidate(enrolled):
    templates = {key: enrolled[key] for key in (0, 2, 4)}
    gallery = gallery_of(templates)
    gallery.remove([0])
    del templates[2]  # by another program
    assert [it.sample_key for it in gallery.search(Probe(enrolled[0])).candidates] == [4]
    assert gallery_of({}).search(Probe(enrolled[0])).candidates == ()


@given(st.lists(st.tuples(st.booleans(), st.sets(st.integers(0, 12), min_size=1)), max_size=8))
def test_the_index_keeps_each_code_with_its_key(enrolled, steps):
    index, expected = CodeIndex(), set()
    for adding, keys in steps:
        if adding:
            index.add(
                list(keys), [key + 100 for key in keys], b"".join(enrolled[key].index_code() for key in keys)
            )
        else:
            index.remove(list(keys))
        expected = expected | keys if adding else expected - keys
    assert sorted(index.sample_keys) == sorted(expected)
    assert (index.subject_keys == index.sample_keys + 100).all()
    for key in expected:
        assert index.sample_keys[index.likeness(enrolled[key]).argmax()] == key
