"""Which moving hands pass the hands-free check, and which simulated prints: liveness.py PART [STILLS]

PART is `hands`, `prints`, `slides`, `swaps` or `names`. The limits were fixed on half of the people; this
reports on the others, with STILLS of each set (3 unless given). A clip passes if a hand counts as moved.
"""

import csv
import sys
import tempfile
import time
import zlib
from collections import defaultdict
from contextlib import closing
from itertools import chain, islice, repeat
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import prints
from real_sets import SHARED

from workstation.capture.camera.records import VideoFrame
from workstation.capture.camera.streams import open_stream
from workstation.capture.drawn.acting import perform
from workstation.capture.photos import decode, encode_png
from workstation.detection.live.liveness import together
from workstation.detection.live.liveness.glimpse import Glimpse
from workstation.detection.live.liveness.movement import Closing, MovementFinder
from workstation.detection.live.liveness.pose import pose_of
from workstation.detection.live.tracking import Tracker
from workstation.detection.picture import Picture
from workstation.detection.pipeline import detect
from workstation.matching.template import make_template
from workstation.storage.database import Database
from workstation.workflows.desk import Desk
from workstation.workflows.live.identifying import LiveIdentifier
from workstation.workflows.live.liveness import LifeCheck
from workstation.workflows.live.records import Answered
from workstation.workflows.recognition.enrollment import enroll
from workstation.workflows.samples.analysis import analyse, default_parameters

PARAMETERS = default_parameters()
DATA = SHARED / "data"
CLIP_FPS = 30
# Frames of turning.mp4.
PALM_SIDE = 290
OPEN, MIDWAY, FIST = 264, 238, 228
UNCLENCHING = slice(232, 250)


class Still(NamedTuple):
    pixels: np.ndarray
    points: np.ndarray

    @property
    def sheet(self):
        return prints.sheet_of(self.pixels, self.points)

    @property
    def pose(self):
        return pose_of(self.points)


class Watch:
    """One clip through the tracker and the check, with what the joints alone would have let pass."""

    def __init__(self, frames, fps=prints.FPS):
        tracker, finder = Tracker(PARAMETERS), MovementFinder()
        self.life = LifeCheck(PARAMETERS)
        self.proposed = []
        self.costs_ms = []
        self.moved_s = None
        for index, pixels in enumerate(frames):
            seen = tracker.follow(Picture(pixels), index / fps)
            start_s = time.thread_time()
            self.life.observe(seen)
            self.costs_ms.append(1000 * (time.thread_time() - start_s))
            if self.life.has_moved and self.moved_s is None:
                self.moved_s = round(index / fps, 1)
            if not (seen and seen.is_continuous):
                finder.forget()
            if seen and seen.landmarks:
                self.proposed += finder.follow(seen.time_s, seen.picture, seen.landmarks.points)

    def vouches_for(self, pixels):
        found = detect(Picture(pixels), PARAMETERS)
        return found.is_usable and self.life.vouches_for(make_template(found))


def still_of(pixels):
    seen = Tracker(PARAMETERS).follow(Picture(pixels), 0)
    is_found = seen and seen.landmarks and pose_of(seen.landmarks.points)
    return Still(pixels, seen.landmarks.points) if is_found else None


def rows_of(name):
    """Those of the people on whom no limit was fixed. But `webcam` has one person, seen then too."""
    with (DATA / name / "labels.csv").open() as labels:
        rows = list(csv.DictReader(labels))
    return [it for it in rows if name == "webcam" or zlib.crc32((it["subject"] or it["file"]).encode()) % 2]


def stills_of(name, rows):
    return filter(None, (still_of(decode((DATA / name / it["file"]).read_bytes()).pixels) for it in rows))


def clip(name, count):
    with closing(open_stream(str(DATA / "clips" / f"{name}.mp4"))) as stream:
        return [it.pixels for it in islice(iter(stream.read, None), count)]


def printed_stills(turning, count, rng):
    stills = [still_of(turning[OPEN])]
    for name in ("rooms", "webcam", "wild", "crowd"):
        stills += islice(stills_of(name, rng.permutation(rows_of(name))), count)
    return stills


def spread_to_closed():
    """For each hand of `crowd` that was photographed both spread and closed, its stills in that order."""
    rows_by_hand = defaultdict(list)
    for row in rows_of("crowd"):
        rows_by_hand[row["subject"], row["side"]].append(row)
    for rows in rows_by_hand.values():
        stills = sorted(stills_of("crowd", rows), key=lambda it: -it.pose.fan)
        if stills and Closing.TOGETHER.leads_to(stills[-1].pose, stills[0].pose):
            yield stills


def finger_measures(opened, closed):
    return together.gap_closure(opened, closed), together.finger_likeness(opened, closed)


def report(name, watches):
    counts = np.zeros(4, int)
    closures = []
    for watch in watches:
        is_confirmed = any(it.confirmed_closed() for it in watch.proposed)
        counts += (1, bool(watch.proposed), is_confirmed, watch.life.has_moved)
        for it in (it for it in watch.proposed if it.closing is Closing.TOGETHER):
            for closed in it.closed:
                gap, likeness = np.min(
                    [finger_measures(end, closed) for end in (it.before, it.after)], axis=0
                )
                closures += [gap] if likeness > together.LEAST_FINGER_LIKENESS else []
    nearest = f"; gaps closed by {max(closures):.2f} at most" if closures else ""
    print(
        "{}: {} clips, {} fool the joints, {} the pixels, {} pass".format(name, *counts) + nearest, flush=True
    )


def measure_hands(turning, count, rng):
    small = [cv2.resize(it, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for it in turning]
    versions = {
        "as it is": (turning, 1),
        "half size": (small, 1),
        "mirrored, 15 a second": ([cv2.flip(it, 1) for it in turning], 2),
        **{f"10 a second from frame {first}": (turning[first:], 3) for first in range(3)},
        "half size, 10 a second": (small, 3),
    }
    for name, (frames, step) in versions.items():
        watch = Watch(frames[::step], CLIP_FPS / step)
        vouched = sum(watch.vouches_for(it) for it in frames[250:280:6])
        median_ms, most_ms = np.percentile(watch.costs_ms, [50, 100])
        print(
            f"turning, {name}: moved at {watch.moved_s} s, vouches for {vouched} of 5 open frames", end="; "
        )
        print(f"a frame costs {median_ms:.2f} ms, and {most_ms:.0f} ms at most", flush=True)
    report("waving", [Watch(clip("waving", None), CLIP_FPS)])
    report("drawn", (Watch(islice(perform(person), 4 * prints.FPS)) for person in range(2 * count)))

    pairs = [[Glimpse.of(Picture(it.pixels), it.points) for it in (a, b)] for a, *_, b in spread_to_closed()]
    measures = np.array([finger_measures(*pair) for pair in pairs])
    is_passed = (measures > (together.LEAST_GAP_CLOSURE, together.LEAST_FINGER_LIKENESS)).all(axis=1)
    gaps, likenesses = np.percentile(measures, [0, 10, 50], axis=0).round(2).T
    print(f"stills spread and closed: {is_passed.sum()} of {len(pairs)} hands pass the finger measures")
    print(f"  least, tenth percentile and median: gap closure {gaps}, finger likeness {likenesses}")


def cut_out(still):
    """A hand as a sheet, and its mask."""
    hull = cv2.convexHull(still.points.round().astype(np.int32))
    mask = cv2.polylines(cv2.fillConvexPoly(np.zeros_like(still.pixels), hull, 255), [hull], True, 255, 45)
    red, _, blue = cv2.split(prints.sheet_of(mask, still.points))
    return still.sheet, ((red > 0) & (blue == 0)).view(np.uint8)


def skin_coloured_card(sheet, rng):
    column, row = prints.KNUCKLES_PX
    colour = np.median(sheet[row + 40 : row + 90, column - 20 : column + 20], axis=(0, 1))
    oval = ((column, row - 35), (190, rng.uniform(120, 260)), 0)
    return np.full_like(sheet, colour), cv2.ellipse(np.zeros(sheet.shape[:2], np.uint8), oval, 1, -1)


def measure_prints(turning, count, rng):
    sheets = [it.sheet for it in printed_stills(turning, count, rng)]
    for move in prints.MOVES:
        report(move, (Watch(prints.moved(it, move, rng)) for it in sheets))
    fist = cut_out(still_of(turning[FIST]))
    report("behind a real fist", (Watch(prints.covered(it, *fist, rng)) for it in sheets[1:]))
    cards = (prints.covered(it, *skin_coloured_card(it, rng), rng) for it in sheets)
    report("behind a skin-coloured card", map(Watch, cards))


def measure_slides(turning, count, rng):
    shows = [[still_of(turning[it]) or still_of(turning[FIST]) for it in (OPEN, MIDWAY, FIST)]]
    for stills in islice(spread_to_closed(), 4 * count):
        half_fan = (stills[0].pose.fan + stills[-1].pose.fan) / 2
        shows.append([stills[0], min(stills, key=lambda it: abs(it.pose.fan - half_fan)), stills[-1]])
    shows = [[it.sheet for it in stills] for stills in shows]
    report("two slides", (Watch(prints.slide_show(it[::2], rng)) for it in shows))
    report("three slides", (Watch(prints.slide_show(it, rng)) for it in shows))
    report("two slides that fade", (Watch(prints.slide_show(it[::2], rng, fades=True)) for it in shows))
    visits = defaultdict(list)
    for row in rows_of("webcam"):
        visits[row["visit"]].append(decode((DATA / "webcam" / row["file"]).read_bytes()).pixels)
    report("the stills of a webcam visit, 5 a second", (Watch(it, 5) for it in visits.values()))


def swaps(real, fake):
    """`real` goes from a fist to an open hand. `fake` is a print in its very place, and of its size."""
    opening, closing = list(real), list(real[::-1])
    shown = [fake] * 8
    gap = [np.zeros_like(fake)] * 4
    closed_part = real[:7]
    return {
        "after": closing + opening + shown,
        "after a gap": closing + opening + gap + shown,
        "before": shown + closing + opening,
        "for the first end": shown + closed_part[::-1] + opening,
        "for the last end": closing + closed_part + shown,
        "for both ends": shown + closed_part[::-1] + closed_part + shown,
        "beside": [
            np.hstack(it) for it in zip(closing + opening, chain(gap[:1], repeat(fake)), strict=False)
        ],
    }


def laid_over(frame, still):
    """The frame, with a print of the still where its own hand is."""
    own = still_of(frame)
    if (np.linalg.det(own.points[[5, 17]] - own.points[0]) > 0) != (
        np.linalg.det(still.points[[5, 17]] - still.points[0]) > 0
    ):
        still = still_of(cv2.flip(still.pixels, 1)) or still
    warp, _ = cv2.estimateAffinePartial2D(still.points, own.points, method=cv2.LMEDS)
    return cv2.warpAffine(
        still.pixels, warp, frame.shape[1::-1], frame.copy(), borderMode=cv2.BORDER_TRANSPARENT
    )


def measure_swaps(turning, count, rng):
    real = turning[UNCLENCHING]
    counts = defaultdict(lambda: np.zeros(4, int))
    for still in printed_stills(turning, count, rng)[1:]:
        fake = laid_over(real[-1], still)
        for name, frames in swaps(real, fake).items():
            watch = Watch(frames, CLIP_FPS)
            has_moved = watch.life.has_moved
            vouched = [has_moved and watch.vouches_for(it) for it in (real[-1], fake)]
            counts[name] += (1, has_moved, *vouched)
    for name, found in counts.items():
        print(
            "a print {}: {} clips, {} moved, vouches for the hand in {}, the print in {}".format(name, *found)
        )


def names_given(desk, frames, fps, *, is_attended=False):
    identifier = LiveIdentifier(desk, is_attended=is_attended, shows_probe=False)
    steps = [identifier.feed(VideoFrame(it, index / fps)) for index, it in enumerate(frames)]
    events = chain(*(it.events for it in steps), identifier.finish())
    answers = [it.answer for it in events if isinstance(it, Answered)]
    return [it.candidates[0].subject_id for it in answers if it.decision == "match"]


def measure_names(turning, count, rng):
    """The whole way to a verdict. `printed` is enrolled, and is only ever shown as a print."""
    still = next(stills_of("crowd", rng.permutation(rows_of("crowd"))))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "desk.db"
        Database.create(path, "secret").close()
        with closing(Desk.open(path, "secret", PARAMETERS)) as desk:
            for name, pixels in (
                ("turning", turning[10]),
                ("turning", turning[OPEN]),
                ("printed", still.pixels),
            ):
                enroll(desk, name, analyse(encode_png(pixels), PARAMETERS), "benchmark")
            for step in (1, 3):
                print(f"turning, one frame in {step}:", names_given(desk, turning[::step], CLIP_FPS / step))
            for sheet in (still_of(turning[OPEN]).sheet, still.sheet):
                swayed = prints.moved(sheet, "swayed", rng)
                print("a swayed print, attended:", names_given(desk, swayed, prints.FPS, is_attended=True))
                for move in ("swayed", "bent at a corner", "pinched at the fingers", "folded back"):
                    print(f"a print {move}:", names_given(desk, prints.moved(sheet, move, rng), prints.FPS))
            real = turning[UNCLENCHING]
            for name, frames in swaps(real, laid_over(real[-1], still)).items():
                print(f"a print {name}:", names_given(desk, frames + frames[-1:] * 15, CLIP_FPS), flush=True)


if __name__ == "__main__":
    cv2.setNumThreads(1)
    parts = {
        "hands": measure_hands,
        "prints": measure_prints,
        "slides": measure_slides,
        "swaps": measure_swaps,
        "names": measure_names,
    }
    stills = int(sys.argv[2]) if len(sys.argv) > 2 else 3
    parts[sys.argv[1]](clip("turning", PALM_SIDE), stills, np.random.default_rng(1))
