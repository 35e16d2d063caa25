"""Makes the `harsh` set from `desk`: `rough` plus side light, backlight, glare, shake and bent fingers.

python tests/benchmarks/harsh.py ../shared/data/desk OUT [--seed N]
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
import real_sets  # noqa: F401  (puts the shared tools on the path)

# isort: split
import derive
from handsets import Sample, read_set, write_labels


def blur(image, sigma):
    return cv2.GaussianBlur(image, (0, 0), sigma)


def relight(image, matte, unit, rng):
    """Treats the hand as a cushion with its creases sunk in, and lights it from one side."""
    depth = cv2.distanceTransform((matte > 0.5).astype(np.uint8), cv2.DIST_L2, 5)
    rim = np.minimum(depth, 0.1 * unit)
    green = np.log(image[..., 1] + 8)
    height = blur(np.sqrt(rim * (0.2 * unit - rim)), 4) + rng.uniform(4, 16) * (
        blur(green, 2.5) - blur(green, 9)
    ) * (depth > 12)
    dy, dx = np.gradient(height)
    bearing, slant = rng.uniform(0, 2 * np.pi), rng.uniform(0.2, 1.1)
    facing = np.cos(slant) - np.sin(slant) * (dx * np.cos(bearing) + dy * np.sin(bearing))
    light = (facing / np.sqrt(1 + dx * dx + dy * dy)).clip(0, 1)[..., None]
    glare = rng.uniform(50, 130) * light ** rng.uniform(6, 20) if rng.random() < 0.3 else 0
    return (image * (0.25 + 0.9 * light) + glare).astype(np.float32)


def bend(sample, layers, rng):
    """Shortens the fingers, more towards their tips, as bending them towards the camera does."""
    knuckle, unit, amount = sample.joints[9], sample.unit, rng.uniform(0, 0.22)
    direction = (sample.joints[12] - knuckle) / unit

    def shift(points):
        return (amount * np.maximum((points - knuckle) @ direction - 0.2 * unit, 0) ** 2 / unit)[
            ..., None
        ] * direction

    grid = np.indices(layers[0].shape[:2])[::-1].transpose(1, 2, 0)
    source, joints = (grid + shift(grid)).astype(np.float32), sample.joints
    for _ in range(8):
        joints = sample.joints - shift(joints)
    return [cv2.remap(layer, source, None, cv2.INTER_LINEAR) for layer in layers], joints


def shake(scene, rng):
    angle = rng.uniform(0, np.pi)
    reach = rng.uniform(0, 6) * np.array([np.cos(angle), np.sin(angle)])
    ends = [tuple(int(it) for it in (10 + sign * reach).round()) for sign in (-1, 1)]
    streak = cv2.line(np.zeros((21, 21), np.float32), *ends, 1)
    return blur(cv2.filter2D(scene, -1, streak / streak.sum()), rng.uniform(0.6, 2.2))


def harsh(sample, rng):
    image = cv2.imread(str(sample.path))
    matte = derive.matte(image)
    layers, joints = bend(sample, [relight(image.astype(np.float32), matte, sample.unit, rng), matte], rng)
    view = derive.viewpoint(Sample(sample.path, sample.labels, joints), rng)
    hand, matte = (np.atleast_3d(cv2.warpPerspective(it, view, (derive.SIDE,) * 2)) for it in layers)
    ground, light = derive.backdrop(rng), rng.choice(["backlit", "dim", "plain"])
    if light == "backlit":
        hand, ground = hand * rng.uniform(0.25, 0.5) + rng.uniform(5, 30), ground * 1.2 + 70
    scene = (matte * hand + (1 - matte) * ground) * (rng.uniform(0.25, 0.55) if light == "dim" else 1)
    scene = shake((scene * rng.uniform(0.85, 1.15, 3)).astype(np.float32), rng)
    scene += blur(rng.standard_normal(scene.shape, np.float32), 0.8) * rng.uniform(3, 9)
    return scene.clip(0, 255).astype(np.uint8), cv2.perspectiveTransform(joints[None], view)[0]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("desk", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rng, out, made = np.random.default_rng(args.seed), args.out / "harsh", []
    out.mkdir(parents=True, exist_ok=True)
    for sample in read_set(args.desk):
        image, joints = harsh(sample, rng)
        made.append(Sample(out / sample.path.name, sample.labels, joints))
        cv2.imwrite(str(made[-1].path), image, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(60, 90))])
    write_labels(out, made)
