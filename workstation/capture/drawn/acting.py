"""One presentation of a drawn hand to a drawn camera."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from workstation.capture.drawn.canvas import as_pairs
from workstation.capture.drawn.drawing import Sitter
from workstation.capture.drawn.puppet import Grip, Puppet
from workstation.capture.drawn.skin import GROUND
from workstation.detection.geometry import Array
from workstation.detection.names import Side

FPS = 15

_VIEW_MM = 240  # across the frame's shorter side
_MIDDLE_MM = 8 + 22j  # the point of the hand that is held to the middle of the frame
_PAINT_FINER = 1.2  # than it is shown, since warps blur
_LEAST_PAINTED_PX_PER_MM = 1.5
_NOISE_LEVELS = 3
_NOISE_SPARE_ROWS = 32  # each frame takes its noise from another place in one sheet
_TREMOR_MM = 0.25
_TREMOR_HZ = 0.9


class _Pose(NamedTuple):
    drop: float = 0.0  # 1 is below the frame
    shift_mm: float = 0.0
    turn_deg: float = 0.0
    zoom: float = 1.0
    yaw: float = 0.0  # how much nearer the thumb's side is, in shares of the distance a decimetre
    pitch: float = 0.0  # the same of the fingertips
    spread: float = 1.0
    curl: float = 0.0


_AWAY = _Pose(drop=1)
_HELD = _Pose()
_TOGETHER = _Pose(spread=0)
_FIST = _Pose(spread=0, curl=1)
_LEFTWARD = _Pose(shift_mm=-12, turn_deg=-12, zoom=0.94, yaw=0.14, pitch=-0.05, spread=1.15)
_RIGHTWARD = _Pose(shift_mm=12, turn_deg=12, zoom=1.03, yaw=-0.14, pitch=0.04, spread=0.85)
_LEANING = _Pose(shift_mm=-3, turn_deg=-2, zoom=0.88, pitch=0.14, spread=1.1)

# Each pose with the seconds that it takes to reach. A repeated pose is held.
_COMING = ((_AWAY, 0.0), (_AWAY, 0.15), (_HELD, 0.35), (_HELD, 0.7))
_CLOSING = ((_TOGETHER, 0.3), (_FIST, 0.5), (_FIST, 0.15), (_TOGETHER, 0.5), (_HELD, 0.3), (_HELD, 0.8))
_POSING = tuple((pose, seconds) for pose in (_LEFTWARD, _RIGHTWARD, _LEANING) for seconds in (0.35, 0.8))
_LEAVING = ((_AWAY, 0.35), (_AWAY, 1.0))


def perform(
    person: int,
    *,
    side: Side = "right",
    take: int = 0,
    moves: bool = True,
    size_px: tuple[int, int] = (640, 480),
    fps: float = FPS,
) -> Iterator[Array]:
    """RGB frames: the hand comes, closes and spreads its fingers, holds three more poses, and leaves.

    It is the hand that `draw_hand` draws for this person and side; `take` is its `sample`.
    Without `moves` no finger stirs, so the frames are those of a flat picture that is swayed and tilted.
    """
    sitter = Sitter.of(person, take, side)
    px_per_mm = min(size_px) / _VIEW_MM
    puppet = Puppet(sitter, max(_PAINT_FINER * px_per_mm, _LEAST_PAINTED_PX_PER_MM))
    columns, rows = size_px
    noise = sitter.rng.integers(0, _NOISE_LEVELS + 1, (rows + _NOISE_SPARE_ROWS, columns, 3), np.uint8)
    script = _COMING + (_CLOSING if moves else ()) + _POSING + _LEAVING
    for index, pose in enumerate(_poses(script, fps)):
        tremor_mm = _TREMOR_MM * np.exp(2j * np.pi * _TREMOR_HZ * index / fps)
        painting = puppet.posed(Grip(pose.spread, pose.curl) if moves else Grip())
        view = _view(puppet, pose, tremor_mm, side, size_px)
        pixels = cv2.warpPerspective(painting, view, size_px, borderValue=GROUND)
        first_row = sitter.rng.integers(_NOISE_SPARE_ROWS)
        yield cv2.add(pixels, noise[first_row : first_row + rows])


def _poses(script: tuple[tuple[_Pose, float], ...], fps: float) -> Iterator[_Pose]:
    poses = np.array([pose for pose, _ in script])
    reached_s = np.cumsum([seconds for _, seconds in script])
    for place in np.interp(np.arange(0, reached_s[-1], 1 / fps), reached_s, np.arange(len(script))):
        start, end = poses[int(place)], poses[int(np.ceil(place))]
        eased = (1 - np.cos(np.pi * (place % 1))) / 2
        yield _Pose(*(start + eased * (end - start)).tolist())


def _view(puppet: Puppet, pose: _Pose, tremor_mm: complex, side: Side, size_px: tuple[int, int]) -> Array:
    """The homography from the painting to the frame."""
    corners_mm = 100 * np.array([1, 1j, -1, -1j])
    distances = 1 - (pose.yaw * corners_mm.real - pose.pitch * corners_mm.imag) / 100
    seen_mm = corners_mm / distances * pose.zoom * np.exp(1j * np.radians(pose.turn_deg))
    seen_mm += pose.shift_mm + tremor_mm
    if side == "left":
        seen_mm = -seen_mm.conj()
    columns, rows = size_px
    middle_px = complex(columns / 2, rows / 2 + pose.drop * (rows + min(size_px)) / 2)
    source = puppet.canvas.to_pixels(corners_mm + _MIDDLE_MM)
    target = middle_px + seen_mm * min(size_px) / _VIEW_MM
    return cv2.getPerspectiveTransform(as_pairs(source), as_pairs(target))
