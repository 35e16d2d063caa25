"""A simulated print of a hand before a simulated camera, and the ways in which one may be moved.

The sheet bends as paper does, about parallel lines, and is seen in perspective. It has no ink grain and no
gloss, so its picture is clearer than a real print's. Lengths are in palms, from wrist to knuckles.
"""

from typing import NamedTuple

import cv2
import numpy as np

from workstation.detection.geometry import Frame
from workstation.detection.live.liveness.glimpse import PALM_PX, upright_frame
from workstation.detection.picture import Picture

FPS = 15
SIDE_PX = 480
SEEN_PALM_PX = 125
SHEET_PALM_PX = 140
SHEET_PX = (380, 400)  # columns and rows
KNUCKLES_PX = (190, 205)
MARGIN_PX = 8
PAPER = (232, 230, 224)
DISTANCE = 4.5
PROFILE = np.linspace(-2.2, 2.2, 700)  # across the lines about which the sheet bends
ANGLE_BINS = 1500
WIDEST_RAD = 1.2


class Hold(NamedTuple):
    """How the sheet is held. x runs across the hand and y towards its wrist, from the knuckles."""

    x: float = 0.0
    y: float = 0.0
    nearer: float = 0.0
    turn_deg: float = 0.0
    yaw_deg: float = 0.0
    pitch_deg: float = 0.0
    bend_deg: float = 0.0  # positive is towards the camera
    bend_towards_deg: float = 0.0  # the way in which the bend runs: 0 to the fingertips, 90 across
    bend_from: float = 0.0
    bend_length: float = 1.0
    wave_deg: float = 0.0
    wave_phase: float = 0.0
    pinch: float = 0.0  # the share by which the fingers' end is narrowed: more than paper allows
    blur_px: float = 0.0
    is_translucent: bool = False  # the picture shows on its back too


def sheet_of(pixels, points):
    """A print of the hand with these joints, upright."""
    upright = upright_frame(points)
    step_px = upright.step_px * PALM_PX / SHEET_PALM_PX
    direction = np.divide(upright.column_step, upright.step_px)
    frame = Frame.along(direction, step_px, points[5::4].mean(axis=0), KNUCKLES_PX)
    sheet = Picture(pixels).cut(frame, *SHEET_PX)
    return cv2.rectangle(sheet, (0, 0), SHEET_PX, PAPER, 2 * MARGIN_PX)


def room(rng):
    """Patches of colour, as of furniture out of focus."""
    patches = rng.integers(40, 190, (6, 6, 1)) + rng.integers(-25, 25, (6, 6, 3))
    walls = cv2.resize(patches.astype(np.uint8), (SIDE_PX, SIDE_PX), interpolation=cv2.INTER_NEAREST)
    return cv2.blur(walls, (7, 7))


def _turning(axis, degrees):
    return cv2.Rodrigues(np.radians(degrees) * np.eye(3)[axis])[0]


def _profile(hold):
    """The bent sheet from its edge: each place's way along, its depth and its slope."""
    bent = np.clip((PROFILE - hold.bend_from) / hold.bend_length, 0, 1)
    slope = np.radians(hold.bend_deg * bent + hold.wave_deg * np.sin(4 * PROFILE + hold.wave_phase))
    curve = np.cumsum(np.exp(-1j * slope)) * (PROFILE[1] - PROFILE[0])
    anchor = np.searchsorted(PROFILE, min(0, hold.bend_from))
    return curve - curve[anchor] + PROFILE[anchor], slope


def _seen(hold):
    """For every other pixel, the column and row of the sheet on its ray, its light, and if it is the back."""
    to_sheet = _turning(2, -90 + hold.bend_towards_deg)  # from axes along the bend and along its lines
    to_camera = (
        _turning(2, hold.turn_deg) @ _turning(1, hold.yaw_deg) @ _turning(0, hold.pitch_deg) @ to_sheet
    )
    eye = -np.array([hold.x, hold.y, DISTANCE - hold.nearer]) @ to_camera
    steps = np.linspace(-0.5, 0.5, SIDE_PX // 2, dtype=np.float32) * SIDE_PX / SEEN_PALM_PX
    along, lengthwise, deep = (
        steps * np.float32(a) + steps[:, None] * np.float32(b) + np.float32(DISTANCE * c)
        for a, b, c in to_camera.T
    )

    curve, slope = _profile(hold)
    from_eye = curve - complex(eye[0], eye[2])
    ahead = np.arctan2(to_camera[2, 0], to_camera[2, 2])
    bearings = np.arctan2(from_eye.real, from_eye.imag) - ahead
    bins = np.linspace(-WIDEST_RAD, WIDEST_RAD, ANGLE_BINS)
    place, distance, is_back = np.full(ANGLE_BINS, 9.0), np.full(ANGLE_BINS, 99.0), np.zeros(ANGLE_BINS)
    turns = np.flatnonzero(np.diff(np.diff(bearings) > 0)) + 1
    for run in np.split(np.arange(len(PROFILE)), turns):  # each shows one face, and may hide others
        is_reversed = bearings[run[-1]] < bearings[run[0]]
        ordered = run[::-1] if is_reversed else run
        reached = np.interp(bins, bearings[ordered], abs(from_eye[ordered]), left=99, right=99)
        is_nearest = reached < distance
        place[is_nearest] = np.interp(bins, bearings[ordered], PROFILE[ordered])[is_nearest]
        distance[is_nearest] = reached[is_nearest]
        is_back[is_nearest] = is_reversed
    light = 0.75 + 0.25 * abs(np.cos(np.interp(place, PROFILE, slope)))

    ray_bins = (np.arctan2(along, deep) - np.float32(ahead + bins[0])) / np.float32(bins[1] - bins[0])
    table = np.dstack([place, distance, light, is_back]).astype(np.float32)
    found = cv2.remap(table, ray_bins, np.zeros_like(ray_bins), cv2.INTER_LINEAR, borderValue=(9, 99, 1, 0))
    place, distance, light, is_back = cv2.split(found)
    on_line = np.float32(eye[1]) + lengthwise * distance / cv2.magnitude(along, deep)
    x, y = (place * np.float32(a) + on_line * np.float32(b) for a, b, _ in to_sheet[:2])
    x /= 1 - np.float32(hold.pinch) * np.clip(-y / 0.7, 0, 1)
    return x * SHEET_PALM_PX + KNUCKLES_PX[0], y * SHEET_PALM_PX + KNUCKLES_PX[1], light, is_back


def photograph(sheet, hold, ground):
    columns, rows, light, is_back = (cv2.resize(it, (SIDE_PX, SIDE_PX)) for it in _seen(hold))
    pixels = cv2.remap(sheet, columns, rows, cv2.INTER_LINEAR)
    if not hold.is_translucent:
        pixels[is_back > 0.5] = PAPER
    pixels = cv2.multiply(pixels, cv2.merge([cv2.convertScaleAbs(light, alpha=255)] * 3), scale=1 / 255)
    on_sheet = cv2.inRange(columns, 0, SHEET_PX[0] - 1) & cv2.inRange(rows, 0, SHEET_PX[1] - 1)
    frame = cv2.copyTo(pixels, on_sheet, ground.copy())
    return cv2.blur(frame, (1 + int(hold.blur_px), 1 + int(hold.blur_px / 3)))


def there_and_back():
    """From 0 to 1 and back in 1.3 s, with a rest before and after."""
    return np.r_[np.zeros(3), np.sin(np.linspace(0, np.pi, 21)) ** 2, np.zeros(7)]


def _either_way(rng, least, most):
    return rng.choice([-1, 1]) * rng.uniform(least, most)


def _at_fingers(rng, length):
    return {"bend_from": rng.uniform(0, 0.5), "bend_length": length, "bend_towards_deg": rng.uniform(-15, 15)}


# Each gives what changes, at its height, and what stays.
MOVES = {
    "swayed": lambda rng: ({"x": _either_way(rng, 0.3, 0.7), "y": _either_way(rng, 0.1, 0.3)}, {}),
    "turned": lambda rng: ({"turn_deg": _either_way(rng, 40, 120)}, {}),
    "zoomed": lambda rng: ({"nearer": rng.choice([-5, 1.8])}, {}),
    "tilted sideways": lambda rng: ({"yaw_deg": _either_way(rng, 45, 88)}, {}),
    "tilted forwards": lambda rng: ({"pitch_deg": _either_way(rng, 45, 88)}, {}),
    "bent across": lambda rng: (
        {"bend_deg": _either_way(rng, 60, 150)},
        {"bend_towards_deg": rng.choice([-90, 90]), "bend_from": -0.3},
    ),
    "bent at a corner": lambda rng: (
        {"bend_deg": _either_way(rng, 50, 110)},
        {"bend_towards_deg": _either_way(rng, 30, 65), "bend_length": rng.uniform(0.2, 0.8)},
    ),
    "waved": lambda rng: (
        {"wave_deg": rng.uniform(35, 65)},
        {"bend_towards_deg": rng.uniform(0, 180), "wave_phase": rng.uniform(0, 6)},
    ),
    "pinched at the fingers": lambda rng: ({"pinch": rng.uniform(0.25, 0.5)}, {}),
    "curled back": lambda rng: ({"bend_deg": -rng.uniform(100, 220)}, _at_fingers(rng, 0.6)),
    "curled forwards": lambda rng: ({"bend_deg": rng.uniform(100, 220)}, _at_fingers(rng, 0.6)),
    "folded back": lambda rng: ({"bend_deg": -rng.uniform(80, 175)}, _at_fingers(rng, 0.05)),
    "folded forwards": lambda rng: ({"bend_deg": rng.uniform(80, 175)}, _at_fingers(rng, 0.05)),
    "folded, showing through": lambda rng: (
        {"bend_deg": rng.uniform(150, 178)},
        {**_at_fingers(rng, 0.15), "is_translucent": True},
    ),
    "shaken": lambda rng: ({"blur_px": rng.uniform(15, 45), "x": 0.3, "turn_deg": 20}, {}),
    "half out of the frame": lambda rng: ({rng.choice(["x", "y"]): -rng.uniform(1.4, 2)}, {}),
}


def _trembling(rng):
    """A sheet in a hand is never at rest."""
    phases = rng.uniform(0, 2 * np.pi, len(Hold._fields))
    sizes = Hold(x=0.03, y=0.03, turn_deg=2, yaw_deg=4, pitch_deg=4, bend_length=0)
    return lambda index: np.array(sizes, float) * np.sin(phases + 4 * index / FPS)


def filmed(sheets, rng, changing=None, staying=None):
    """A frame for each sheet: the same one throughout, or the slides of a show."""
    ground = room(rng)
    tremor = _trembling(rng)
    noise = rng.integers(0, 5, (2 * SIDE_PX, SIDE_PX, 3), np.uint8)
    shares = np.resize(there_and_back(), len(sheets))
    for index, (sheet, share) in enumerate(zip(sheets, shares, strict=True)):
        hold = Hold(**(staying or {}), **{name: share * most for name, most in (changing or {}).items()})
        frame = photograph(sheet, Hold(*(hold + tremor(index))), ground)
        yield cv2.add(frame, noise[rng.integers(SIDE_PX) :][:SIDE_PX])


def moved(sheet, move, rng):
    return filmed([sheet] * len(there_and_back()), rng, *MOVES[move](rng))


def covered(sheet, thing, outline, rng):
    """A thing, given as a sheet and its mask, comes from the side to lie over the fingers, and leaves."""
    frames = filmed([sheet] * len(there_and_back()), rng)
    scale = SEEN_PALM_PX / SHEET_PALM_PX
    left, top = SIDE_PX / 2 - scale * np.array(KNUCKLES_PX) + rng.uniform((-20, -50), (20, 0))
    way_px = _either_way(rng, 250, 300)
    for frame, share in zip(frames, there_and_back(), strict=True):
        place = np.array([[scale, 0, left + (1 - share) * way_px], [0, scale, top]])
        pixels, mask = (cv2.warpAffine(it, place, (SIDE_PX, SIDE_PX)) for it in (thing, outline))
        yield cv2.copyTo(pixels, mask, frame)


def slide_show(sheets, rng, *, fades=False):
    """The sheets there and back, each held for a third of a second."""
    slides = [*sheets, *sheets[-2::-1], sheets[0]]
    held = [it for it in slides for _ in range(FPS // 3 + 3 * fades)]
    if fades:
        held = [np.mean(held[it : it + 5], axis=0).astype(np.uint8) for it in range(len(held))]
    return filmed(held, rng)
