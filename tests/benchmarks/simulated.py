"""Large galleries of simulated hands: warped and recombined parts of people who give no probes."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import real_sets

from workstation.detection.geometry import Axis, Frame, as_point, normal
from workstation.matching import features
from workstation.matching.parts import PALM_PART
from workstation.matching.search import shortlist
from workstation.matching.template import TEMPLATE_VERSION, Template
from workstation.storage.hands import samples, screening
from workstation.storage.records import Consent, Findings, NewSample
from workstation.workflows.batch import in_order
from workstation.workflows.desk import Desk
from workstation.workflows.samples.analysis import analyse_file, default_parameters
from workstation.workflows.samples.templates import findings_of

PASSPHRASE = "simulated"
POOL_SIZE = 3000  # different palms, and fingers of each name
PARTS = np.arange(PALM_PART + 1)
_FINGER_JOINT = features.CREASE_COLUMN + 14  # the column where two donors' fingers meet
_BATCH = 5000


def people(scratch, name, half):
    """Half 0 gives the probes, half 1 the simulated hands. `rough` splits as `desk` does."""
    everyone = real_sets.samples(name, scratch)
    chosen = set(sorted({sample.labels["subject"] for sample in everyone})[half::2])
    return [sample for sample in everyone if sample.labels["subject"] in chosen]


def analysed(chosen, keep):
    results = in_order(lambda sample: keep(analyse_file(sample.path, default_parameters())), chosen)
    return [result for _, result in results]


def _warped_finger(finger, detection, rng):
    """The finger's map as if it were turned, moved and of another size, and half the time mirrored."""
    turn = rng.normal(0, 0.03)
    direction = np.cos(turn) * finger.axis.direction + np.sin(turn) * normal(finger.axis.direction)
    origin = finger.placement.to_original(rng.normal(0, (4, 1.5)))
    placement = Frame.along(direction, finger.placement.step_px * rng.uniform(0.88, 1.12), origin, (0, 0))
    axis = Axis(as_point(origin), as_point(origin + direction))
    cells = features.extract(replace(finger, axis=axis, placement=placement), detection)
    return features.mirrored(cells) if rng.random() < 0.5 else cells


def _warped_palm(detection, rng):
    """Likewise, but always as a right hand's: the main lines must run as those of real palms do."""
    box = detection.palm.box
    warped = replace(
        box,
        centre=as_point(box.frame(1, 1).to_original(rng.normal(0, 0.03, 2))),
        length_px=box.length_px * rng.uniform(0.9, 1.1),
        width_px=box.width_px * rng.uniform(0.9, 1.1),
        angle_deg=box.angle_deg + rng.normal(0, 4),
    )
    cells = features.extract_palm(replace(detection.palm, box=warped), detection)
    return features.mirrored(cells) if detection.side == "left" else cells


def _warped_hands(scratch):
    """POOL_SIZE hands' finger maps, and their palms."""
    donors = [*people(scratch, "desk", 1), *people(scratch, "flatbed", 1)]
    donors += real_sets.samples("strangers", scratch)
    copies = POOL_SIZE * 5 // 4 // len(donors) + 1  # some donors lack a part

    def warped(number):
        detection = analyse_file(donors[number].path, default_parameters()).detection
        if len(detection.fingers) < PALM_PART or not detection.palm:
            return []
        rng = np.random.default_rng(number)
        return [
            ([_warped_finger(it, detection, rng) for it in detection.fingers], _warped_palm(detection, rng))
            for _ in range(copies)
        ]

    hands = [it for _, some in in_order(warped, range(len(donors))) for it in some]
    picks = np.random.default_rng(0).choice(len(hands), POOL_SIZE, replace=False)
    return [np.array(part)[picks] for part in zip(*hands, strict=True)]


@cache
def pool(scratch):
    """POOL_SIZE templates. Each part joins the lower half of a real one to the upper half of another."""
    stored = Path(scratch) / f"pool-v{TEMPLATE_VERSION}.npz"
    if not stored.exists():
        fingers, palms = _warped_hands(scratch)
        for maps, joint in ((fingers, _FINGER_JOINT), (palms, features.PALM_CELLS // 2)):
            maps[..., joint:] = np.roll(maps[..., joint:], 1, axis=0)
        np.savez(stored, fingers=fingers, palms=palms)
    with np.load(stored) as parts:
        both = zip(parts["fingers"], parts["palms"], strict=True)
        return [Template(maps, "right", palm=palm) for maps, palm in both]


def recipes(count):
    """For each simulated hand, the pool entry that gives each part."""
    return np.random.default_rng(1).integers(POOL_SIZE, size=(count, len(PARTS)))


def hand(scratch, recipe):
    *fingers, palm = (pool(scratch)[entry] for entry in recipe)
    return Template(np.array([it.maps[place] for place, it in enumerate(fingers)]), "right", palm=palm.palm)


def _splicer(records, header_bytes, finger_bytes):
    """The parts lie one after another in a record, so a recombined hand's is spliced from the pool's."""
    ends = header_bytes + finger_bytes * np.arange(1, len(PARTS))
    parts = [np.split(np.frombuffer(it, np.uint8), ends) for it in records]
    return lambda recipe: b"".join(parts[entry][place] for place, entry in enumerate(recipe))


@dataclass(frozen=True)
class Probe:
    set_name: str
    hand: str
    path: Path
    template: Template


def _probe_sets(scratch):
    """`crowd` shows some people of `pose` again, mirrored, and they must not be enrolled twice."""
    sets = {name: people(scratch, name, 0) for name in (*real_sets.WITH_JOINTS, "crowd", "rough")}
    in_pose = {it.labels["subject"] for it in sets["pose"]}
    sets["crowd"] = [it for it in sets["crowd"] if it.labels["subject"] not in in_pose]
    return sets | {name: real_sets.samples(name, scratch) for name in ("rooms", "webcam")}


def probe_pictures(scratch):
    return [sample for chosen in _probe_sets(scratch).values() for sample in chosen]


@cache
def real_hands(scratch):
    """The first usable image of each probe's hand, to enroll, and all their other usable images."""
    enrolled = {}
    probes = []
    for name, chosen in _probe_sets(scratch).items():
        for sample, findings in zip(chosen, analysed(chosen, findings_of), strict=True):
            if not findings.template:
                continue
            first_path, _ = enrolled.setdefault(sample.hand, (sample.path, findings))
            if first_path.name != sample.path.name:
                probes.append(Probe(name, sample.hand, sample.path, Template.from_bytes(findings.template)))
    return enrolled, probes


def database(scratch, count):
    """A database of `count` simulated hands and the probes' real ones, made when first asked for."""
    path = Path(scratch) / f"simulated-{count}-v{TEMPLATE_VERSION}.db"
    if path.exists():
        return path
    draft = path.with_suffix(".draft")
    draft.unlink(missing_ok=True)
    desk, consent = Desk.create(draft, PASSPHRASE), Consent("benchmark", "benchmark", "2020-01-01T00:00:00Z")
    templates = pool(scratch)
    stored = _splicer([it.to_bytes() for it in templates], 2, templates[0].maps[0].size // 2)
    code = _splicer([it.index_code() for it in templates], 0, 8 * shortlist.FINGER_WORDS // PALM_PART)
    every = recipes(count)
    first = hand(scratch, every[0])
    assert (stored(every[0]), code(every[0])) == (first.to_bytes(), first.index_code())
    for start in range(0, count, _BATCH):
        with desk.database.writing() as connection:
            for number, recipe in enumerate(every[start : start + _BATCH], start):
                findings = Findings(TEMPLATE_VERSION, "ok", (), 1.0, "right", stored(recipe), code(recipe))
                samples.add(connection, NewSample(f"simulated-{number}", None, findings), consent)
    with desk.database.writing() as connection:
        for name, (image, findings) in real_hands(scratch)[0].items():
            samples.add(connection, NewSample(name, image.read_bytes(), findings, image.name), consent)
        screening.note_screened(connection, screening.last_entry(connection))  # as enrolling would have
    desk.close()
    return draft.rename(path)
