"""Runs MediaPipe's palm detector and hand landmark model on LiteRT."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

import cv2
import numpy as np

from workstation.detection.finders import model_files
from workstation.detection.geometry import Array, Box, Frame, as_point, normal
from workstation.detection.medians import median
from workstation.detection.names import Side
from workstation.detection.picture import Picture

# Set by the models.
WRIST = 0
KNUCKLES = (5, 9, 13, 17)  # index to little; each finger's other three landmarks follow its knuckle
_INDEX_KNUCKLE, MIDDLE_KNUCKLE, _RING_KNUCKLE, _LITTLE_KNUCKLE = KNUCKLES
MIDDLE_TIP = 12
_STEADY_JOINTS = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]  # those that hardly move when fingers bend
_PALM_PX = 192
_HAND_PX = 224
# The columns of a detected palm.
_CENTRE = slice(0, 2)
_SIZE = slice(2, 4)
_WRIST_POINT = slice(4, 6)
_KNUCKLE_POINT = slice(8, 10)

# Chosen: a crop's shift towards the fingers and its side, in sizes of the box that it is made from.
_PALM_CROP_SHIFT = 0.5
_PALM_CROP_SIDE = 2.6
_JOINTS_CROP_SHIFT = 0.1
_JOINTS_CROP_SIDE = 2

# Chosen.
_LEAST_PALM_BELIEF = 0.15  # of 1
_SAME_PALM_WIDTHS = 0.4  # boxes with centres this near are averaged
_LARGEST_LOGIT = 30  # keeps the exponential finite
_WANTED_BRIGHTNESS = 0.5  # of white
_LEAST_GAMMA = 0.5

_idle: dict[Path, SimpleQueue[Any]] = {}  # interpreters, by their model's file


def _anchors() -> Array:
    """The detector's box centres: two a cell on a 24 x 24 grid, then six a cell on 12 x 12."""
    grids = [
        (np.indices((cells, cells))[::-1].reshape(2, -1).T + 0.5) * _PALM_PX / cells for cells in (24, 12)
    ]
    return np.vstack([np.repeat(grids[0], 2, axis=0), np.repeat(grids[1], 6, axis=0)]) - 0.5


_ANCHORS = _anchors()


@dataclass(frozen=True, eq=False)
class Landmarks:
    points: Array  # 21 x 2: the wrist, then four joints for the thumb and each finger, outwards
    presence: float  # the model's belief that the crop holds a hand
    rightness: float  # its belief that this is a right hand, whichever face of it shows

    @property
    def side_if_palm(self) -> Side:
        """By the turning order of the wrist and the outer knuckles."""
        from_wrist = self.points[[_INDEX_KNUCKLE, _LITTLE_KNUCKLE]] - self.points[WRIST]
        return "left" if np.linalg.det(from_wrist) > 0 else "right"

    @property
    def backness(self) -> float:
        """From 0 to 1. A left hand's back has the shape of a right palm, and the model sees through that."""
        return self.rightness if self.side_if_palm == "left" else 1 - self.rightness


def _brightening(pixels: Array) -> Array:
    """Levels from 0 to 1 that lift a dim or backlit middle of the crop: the models miss dark hands."""
    quarter = len(pixels) // 4
    middle = median(pixels[quarter:-quarter:4, quarter:-quarter:4, 0].astype(np.float32)) / 255
    middle = np.clip(middle, 0.01, 0.99)  # keeps its logarithm finite and below 0
    gamma = np.clip(math.log(_WANTED_BRIGHTNESS) / math.log(middle), _LEAST_GAMMA, 1)
    return np.linspace(0, 1, 256, dtype=np.float32) ** np.float32(gamma)


@contextmanager
def _interpreter(folder: Path, name: str) -> Iterator[Any]:
    """One serves a thread at a time. It takes longer to load than to run, so idle ones are kept."""
    idle = _idle.setdefault(folder / name, SimpleQueue())
    try:
        interpreter = idle.get_nowait()
    except Empty:
        model_files.check_runtime()
        from ai_edge_litert.interpreter import Interpreter  # slow to import, and plain scans never need it

        interpreter = Interpreter(model_content=model_files.read_checked(folder, name), num_threads=1)
        interpreter.allocate_tensors()
    yield interpreter
    idle.put(interpreter)


def _run(folder: Path, name: str, picture: Picture, crop: Box, side_px: int) -> list[Array]:
    pixels = picture.cut(crop.frame(side_px, side_px), side_px, side_px, border=cv2.BORDER_CONSTANT)
    scaled = cv2.LUT(pixels, _brightening(pixels))[None]
    with _interpreter(folder, name) as interpreter:
        interpreter.set_tensor(interpreter.get_input_details()[0]["index"], scaled)
        interpreter.invoke()
        return [interpreter.get_tensor(output["index"])[0] for output in interpreter.get_output_details()]


def upright_crop(centre: Array, side_px: float, up: Array) -> Box:
    across = normal(up)
    return Box(as_point(centre), side_px, side_px, math.degrees(math.atan2(across[1], across[0])))


@dataclass(frozen=True, eq=False)
class Palms:
    """What the detector saw in one view: a box and a belief at each anchor."""

    boxes: Array
    beliefs: Array
    frame: Frame

    def crops(self, least_belief: float = _LEAST_PALM_BELIEF, most: int = 2) -> list[Box]:
        """Those that may hold a hand, the likeliest first."""
        believed = self.beliefs > least_belief
        boxes, beliefs, anchors = (it[believed] for it in (self.boxes, self.beliefs, _ANCHORS))
        centres = boxes[:, _CENTRE] + anchors
        crops: list[Box] = []
        while len(crops) < most and beliefs.any():
            best = beliefs.argmax()
            width, _ = abs(boxes[best, _SIZE])
            is_near = np.hypot(*(centres - centres[best]).T) < _SAME_PALM_WIDTHS * width + 1
            weights = beliefs * is_near / beliefs[is_near].sum()
            box = weights @ boxes
            offsets = np.array([box[_CENTRE], box[_WRIST_POINT], box[_KNUCKLE_POINT]])
            centre, wrist, knuckle = self.frame.to_original(weights @ anchors + offsets)
            up = (knuckle - wrist) / (math.dist(knuckle, wrist) + 1e-9)
            size = box[_SIZE].max() * self.frame.step_px
            if size > 1:
                crops.append(upright_crop(centre + _PALM_CROP_SHIFT * size * up, _PALM_CROP_SIDE * size, up))
            beliefs[is_near] = 0
        return crops


def find_palms(folder: Path, picture: Picture, view: Box) -> Palms:
    boxes, logits = _run(folder, model_files.PALM_FILE, picture, view, _PALM_PX)
    beliefs = 1 / (1 + np.exp(-logits[:, 0].clip(-_LARGEST_LOGIT, _LARGEST_LOGIT)))
    return Palms(boxes, beliefs, view.frame(_PALM_PX, _PALM_PX))


def read_landmarks(folder: Path, picture: Picture, crop: Box) -> Landmarks:
    joints, presence, rightness, *_ = _run(folder, model_files.LANDMARK_FILE, picture, crop, _HAND_PX)
    points = crop.frame(_HAND_PX, _HAND_PX).to_original(joints.reshape(21, 3)[:, :2] - 0.5)
    return Landmarks(points, float(presence[0]), float(rightness[0]))


def crop_around(points: Array) -> Box:
    """The crop in which the model sees this hand as it saw those it was trained on."""
    up = points[[_INDEX_KNUCKLE, MIDDLE_KNUCKLE, MIDDLE_KNUCKLE, _RING_KNUCKLE]].mean(axis=0) - points[WRIST]
    up /= math.hypot(*up) + 1e-9
    axes = np.array([normal(up), up])
    spread = points[_STEADY_JOINTS] @ axes.T
    low = spread.min(axis=0)
    high = spread.max(axis=0)
    width, height = high - low
    centre = (low + high) / 2 @ axes + _JOINTS_CROP_SHIFT * height * up
    return upright_crop(centre, _JOINTS_CROP_SIDE * max(width, height, 1), up)
