"""Videos made of the real hands' pictures, for camera.py."""

from collections import defaultdict
from itertools import chain, repeat

import cv2
import numpy as np
import real_sets

from tests.capture.camera.writing import write_video
from workstation.capture.photos import decode

VGA, HD = (640, 480), (1280, 720)
EMPTY_LEVEL = 40


def by_label(name, scratch, key):
    groups = defaultdict(list)
    for sample in real_sets.samples(name, scratch):
        groups[key(sample)].append(sample.path)
    return dict(groups)


def frame_of(path, size_px=None):
    """The picture as large as fits the frame, on black. With no size, the frame has the picture's shape."""
    pixels = decode(path.read_bytes()).pixels
    height, width = pixels.shape[:2]
    if size_px is None:
        scale = min(1, HD[0] / max(width, height))
        size_px = (int(width * scale) // 2 * 2, int(height * scale) // 2 * 2)
    scale = min(size_px[0] / width, size_px[1] / height)
    fitted = cv2.resize(pixels, (int(width * scale), int(height * scale)), interpolation=cv2.INTER_AREA)
    frame = np.zeros((size_px[1], size_px[0], 3), np.uint8)
    top, left = (size_px[1] - fitted.shape[0]) // 2, (size_px[0] - fitted.shape[1]) // 2
    frame[top : top + fitted.shape[0], left : left + fitted.shape[1]] = fitted
    return frame


def empty(size_px, count):
    return [np.full((size_px[1], size_px[0], 3), EMPTY_LEVEL, np.uint8)] * count


def shown(paths, size_px=None, times=1):
    """The frames of one presentation: each picture so many times."""
    size_px = size_px or frame_of(paths[0]).shape[1::-1]
    return list(chain.from_iterable(repeat(frame_of(it, size_px), times) for it in paths))


def video(path, make_frames, fps):
    """Written when first asked for."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_video(path.with_stem(f"{path.stem}.draft"), make_frames(), fps).rename(path)
    return path
