"""Poor cameras, simulated on real photos. Sizes are in pixels of a photo 1,600 pixels long."""

import cv2
import numpy as np


def _smeared(kernel):
    return lambda image: cv2.filter2D(image, -1, (kernel / kernel.sum()).astype(np.float32))


def _shrunk(factor):
    return lambda image: cv2.resize(image, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)


def _dim(image):
    noise = np.random.default_rng(int(image.sum())).standard_normal(image.shape, np.float32)
    return (0.18 * image + 3 * noise).clip(0, 255).astype(np.uint8)


CHANGES = {
    "grey": lambda image: cv2.cvtColor(image, cv2.COLOR_BGR2GRAY),
    "third": _shrunk(3),
    "blur 3": lambda image: cv2.GaussianBlur(image, (0, 0), 3),
    "blur 7": lambda image: cv2.GaussianBlur(image, (0, 0), 7),
    "shake across": _smeared(np.ones((25, 1))),
    "shake along": _smeared(np.ones((1, 25))),
    "shake aslant": _smeared(np.eye(19)),
    "dim": _dim,
    "defocus": _smeared(cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (21, 21))),
    "shake askew": _smeared(cv2.line(np.zeros((25, 25)), (5, 0), (19, 24), 1)),
    "smoothed skin": lambda image: cv2.medianBlur(image, 15),
    "enlarged": lambda image: cv2.resize(
        _shrunk(8)(image), image.shape[1::-1], interpolation=cv2.INTER_CUBIC
    ),
}
FITTED_CHANGES = ("grey", "blur 7", "shake along")  # the others take no part in the calibration


def changed(path, change):
    if change is None:
        return path.read_bytes()
    image = CHANGES[change](cv2.imread(str(path)))
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 92])[1].tobytes()
