import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workstation.matching import features
from workstation.matching.elastic import Probe
from workstation.matching.search.code_index import CodeIndex
from workstation.matching.search.gallery import Gallery, fuse, shortlist_size
from workstation.matching.template import Template


def noise(seed, shift=(0, 0)):
    """A made-up template: enough to tell whether the search finds what it should."""
    planes = np.random.default_rng(seed).normal(0, 60, (features.ROWS, features.COLUMNS, 8))
    maps = cv2.GaussianBlur(planes, (0, 0), 0.7).clip(-120, 120).astype(np.int8).transpose(2, 0, 1)
    return Template(np.roll(maps.reshape(4, 2, *maps.shape[1:]), shift, axis=(2, 3)), "right")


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
        assert index.sample_keys[index.likeness(enrolled[key].maps).argmax()] == key


@given(st.lists(st.floats(0, 60), min_size=1, max_size=9))
def test_fusing_never_loses_the_best_sample_and_adds_little(scores):
    assert max(scores) <= fuse(np.array(scores)) <= 1.1 * max(scores)


def test_samples_that_agree_say_more_than_one():
    assert fuse(np.array([4.9, 4.8, 4.9])) > 5 > fuse(np.array([4.9, 1.0, 0.0]))
