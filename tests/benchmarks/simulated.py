"""Large galleries of simulated hands: warped and recombined fingers of people who give no probes."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import real_sets

from workstation.detection.geometry import Axis, Frame, as_point, normal
from workstation.detection.picture import Picture
from workstation.matching import features
from workstation.matching.template import TEMPLATE_VERSION, Template
from workstation.storage.hands import samples, screening
from workstation.storage.records import Consent, Findings, NewSample
from workstation.workflows.batch import in_order
from workstation.workflows.desk import Desk
from workstation.workflows.samples.analysis import analyse_file, default_parameters
from workstation.workflows.samples.templates import findings_of

PASSPHRASE = "simulated"
POOL_SIZE = 3000  # different fingers of each name
_BATCH = 5000


def people(scratch, name, half):
    """Half 0 gives the probes, half 1 the simulated fingers. `rough` splits as `desk` does."""
    everyone = real_sets.samples(name, scratch)
    chosen = set(sorted({sample.labels["subject"] for sample in everyone})[half::2])
    return [sample for sample in everyone if sample.labels["subject"] in chosen]


def analysed(chosen, keep):
    results = in_order(lambda sample: keep(analyse_file(sample.path, default_parameters())), chosen)
    return [result for _, result in results]


def _warped(finger, picture, rng):
    """The finger's map as if it were turned, moved and of another size, and half the time mirrored."""
    turn = rng.normal(0, 0.03)
    direction = np.cos(turn) * finger.axis.direction + np.sin(turn) * normal(finger.axis.direction)
    origin = finger.placement.to_original(rng.normal(0, (4, 1.5)))
    placement = Frame.along(direction, finger.placement.step_px * rng.uniform(0.88, 1.12), origin, (0, 0))
    axis = Axis(as_point(origin), as_point(origin + direction))
    cells = features.extract(replace(finger, axis=axis, placement=placement), picture, ())
    return cells[:, ::-1] * np.array([1, -1], np.int8)[:, None, None] if rng.random() < 0.5 else cells


@cache
def pool(scratch):
    """POOL_SIZE templates. Each finger joins the lower half of a real one to the upper half of another."""
    stored = Path(scratch) / "pool.npy"
    if not stored.exists():
        rng = np.random.default_rng(0)
        donors = [sample for name in real_sets.REAL for sample in people(scratch, name, 1)]
        found = analysed(
            donors,
            lambda it: (
                it.detection.fingers,
                Picture(it.detection.picture.pixels, it.detection.picture.scale),
            ),
        )
        found = [(fingers, picture) for fingers, picture in found if len(fingers) == 4]
        picks = rng.integers(len(found), size=(POOL_SIZE, 4))
        maps = np.array(
            [
                [_warped(found[it][0][place], found[it][1], rng) for place, it in enumerate(row)]
                for row in picks
            ]
        )
        joint = features.CREASE_COLUMN + 14
        maps[..., joint:] = np.roll(maps[..., joint:], 1, axis=0)
        np.save(stored, maps)
    return [Template(maps, "right") for maps in np.load(stored)]


def recipes(count):
    """For each simulated hand, the pool entry that gives each finger."""
    return np.random.default_rng(1).integers(POOL_SIZE, size=(count, 4))


def hand(scratch, recipe):
    return Template(
        np.array([pool(scratch)[entry].maps[place] for place, entry in enumerate(recipe)]), "right"
    )


@dataclass(frozen=True)
class Probe:
    set_name: str
    hand: str
    path: Path
    template: Template


@cache
def real_hands(scratch):
    """The first image of each probe's hand, to enroll, and all their other images."""
    enrolled, probes = {}, []
    for name in (*real_sets.REAL, "rough"):
        chosen = people(scratch, name, 0)
        for sample, analysis in zip(chosen, analysed(chosen, lambda it: findings_of(it)), strict=True):
            first_path, _ = enrolled.setdefault(sample.hand, (sample.path, analysis))
            if first_path.name != sample.path.name and analysis.template:
                probes.append(Probe(name, sample.hand, sample.path, Template.from_bytes(analysis.template)))
    return enrolled, probes


def database(scratch, count):
    """A database of `count` simulated hands and the probes' real ones, made when first asked for."""
    path = Path(scratch) / f"simulated-{count}.db"
    if path.exists():
        return path
    draft = path.with_suffix(".draft")
    draft.unlink(missing_ok=True)
    desk, consent = Desk.create(draft, PASSPHRASE), Consent("benchmark", "benchmark", "2020-01-01T00:00:00Z")
    # Both are the four fingers' parts one after another, so a recombined hand's are spliced from the pool's.
    header = pool(scratch)[0].to_bytes()[:2]
    stored = np.array([np.frombuffer(it.to_bytes()[2:], np.uint8).reshape(4, -1) for it in pool(scratch)])
    codes = np.array([np.frombuffer(it.index_code(), np.uint8).reshape(4, -1) for it in pool(scratch)])
    every, places = recipes(count), np.arange(4)
    for start in range(0, count, _BATCH):
        with desk.database.writing() as connection:
            for number, recipe in enumerate(every[start : start + _BATCH], start):
                parts = header + stored[recipe, places].tobytes(), codes[recipe, places].tobytes()
                findings = Findings(TEMPLATE_VERSION, "ok", (), 1.0, "right", *parts)
                samples.add(connection, NewSample(f"simulated-{number}", None, findings), consent)
    with desk.database.writing() as connection:
        for name, (image, findings) in real_hands(scratch)[0].items():
            samples.add(connection, NewSample(name, image.read_bytes(), findings, image.name), consent)
        screening.note_screened(connection, screening.last_entry(connection))  # as enrolling would have
    desk.close()
    return draft.rename(path)
