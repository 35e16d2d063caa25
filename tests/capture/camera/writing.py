"""Videos for tests and benchmarks."""

from itertools import chain
from pathlib import Path

import cv2

from workstation.capture.camera import opencv

CODEC_BY_SUFFIX = {".avi": "MJPG", ".mkv": "FFV1", ".webm": "VP80"}


def write_video(path, rgb_frames, fps=30):
    """The suffix picks the codec: .avi is Motion JPEG as from a webcam, .mkv is lossless, .mp4 is MPEG-4."""
    opencv.configure()
    frames = iter(rgb_frames)
    first = next(frames)
    height, width = first.shape[:2]
    codec = cv2.VideoWriter.fourcc(*CODEC_BY_SUFFIX.get(Path(path).suffix.lower(), "mp4v"))
    writer = cv2.VideoWriter(str(path), cv2.CAP_FFMPEG, codec, fps, (width, height))
    assert writer.isOpened()
    for frame in chain([first], frames):
        assert frame.shape == first.shape, "OpenCV would leave out a frame of another size"
        writer.write(cv2.cvtColor(frame, cv2.COLOR_RGB2BGR))
    writer.release()
    return path
