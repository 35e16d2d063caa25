"""Measures what must get no name: striped pictures of strangers, backs, gloves and two hands.

python tests/benchmarks/wrong_things.py
"""

import json
from collections import Counter

import cv2
import numpy as np
import real_sets

from workstation.matching import elastic
from workstation.workflows.batch import in_order
from workstation.workflows.samples.analysis import analyse, default_parameters

DATA = real_sets.TOOLS.parent / "data"
PALM_SETS = ("desk", "pose", "flatbed", "crowd", "rooms", "webcam", "wild", "strangers")
PEOPLE = 36
Y, X = np.indices((600, 800), np.float32)


def wave(period_px, angle_deg, phase):
    along = X * np.cos(np.radians(angle_deg)) + Y * np.sin(np.radians(angle_deg))
    return np.sin(2 * np.pi * along / period_px + phase)


PATTERNS = {
    "bands, 8 px, 4%, across": lambda phase: 0.04 * wave(8, 0, phase),
    "bands, 8 px, 4%, along": lambda phase: 0.04 * wave(8, 90, phase),
    "bands, 19 px, 10%, aslant": lambda phase: 0.1 * wave(19, 55, phase),
    "bands, 4 px, 6%, aslant": lambda phase: 0.06 * wave(4, 110, phase),
    "hard bands, 45 px, 6%": lambda phase: 0.06 * np.sign(wave(45, 80, phase)),
    "grid, 16 px, 12%": lambda phase: -0.12 * (np.maximum(wave(16, 10, phase), wave(16, 100, phase)) > 0.85),
    "moire, straight": lambda phase: 0.08 * wave(7, 30, phase) * wave(8, 40, 2 * phase),
    "moire, curved": lambda phase: 0.05 * np.sin(np.hypot(X - 700, Y + 250) / 1.5 + phase),
}


def report(**figures):
    print(json.dumps(figures), flush=True)


def analysed(make, items):
    return [it for _, it in in_order(lambda item: analyse(make(item), default_parameters()), items)]


def tally(analyses):
    detections = [it.detection for it in analyses]
    statuses = Counter(it.status for it in detections)
    return statuses + Counter(doubt.name for it in detections for doubt in it.doubts)


def as_jpeg(pixels):
    levels = pixels.clip(0, 255).astype(np.uint8)
    return cv2.imencode(".jpg", levels, [cv2.IMWRITE_JPEG_QUALITY, 92])[1].tobytes()


def stripes():
    """The last people of `desk`, who took no part in fitting, with two pictures each."""
    by_hand = {}
    for sample in real_sets.samples("desk", None):
        by_hand.setdefault(sample.hand, []).append(sample)
    samples = [it for own in list(by_hand.values())[-PEOPLE:] for it in own[:2]]
    images = [
        cv2.resize(cv2.imread(str(it.path)), (800, 600), interpolation=cv2.INTER_AREA) for it in samples
    ]
    for name, pattern in PATTERNS.items():
        spoiled = [image * (1 + pattern(number))[..., None] for number, image in enumerate(images)]
        analyses = analysed(as_jpeg, spoiled)
        usable = [
            (sample.hand, it.template) for sample, it in zip(samples, analyses, strict=True) if it.template
        ]
        hands = np.array([hand for hand, _ in usable])
        scores = elastic.score_all_pairs([template for _, template in usable])
        pairs = np.triu(np.ones(scores.shape, bool), 1)
        same = hands[:, None] == hands
        report(
            pattern=name,
            pictures=len(analyses),
            usable=len(usable),
            told=tally(analyses)["STRIPES"],
            best_stranger=round(float(scores[pairs & ~same].max()), 1),
            owners=f"{(scores[pairs & same] >= 6).sum()} of {(pairs & same).sum()}",
        )


def statuses():
    for name in ("backs", "gloves", *PALM_SETS):
        paths = sorted(it for it in (DATA / name).iterdir() if it.suffix in (".jpg", ".png"))
        report(set=name, pictures=len(paths), **tally(analysed(lambda path: path.read_bytes(), paths)))


def two_hands():
    """Two pictures of one set, side by side."""
    rng = np.random.default_rng(1)
    for name in PALM_SETS:
        paths = sorted(it for it in (DATA / name).iterdir() if it.suffix in (".jpg", ".png"))
        pairs = [[cv2.imread(str(it)) for it in rng.choice(paths, 2, replace=False)] for _ in range(20)]
        joined = [np.hstack([first, cv2.resize(second, first.shape[1::-1])]) for first, second in pairs]
        report(two_hands=name, pictures=len(joined), **tally(analysed(as_jpeg, joined)))


if __name__ == "__main__":
    stripes()
    statuses()
    two_hands()
