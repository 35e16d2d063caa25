"""A picture gives the same fingers however it was saved, and one that is refused is named."""

import json
import struct
import zlib
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

from tests.capture.test_photos import saved, saved_turned

pytestmark = pytest.mark.slow

TOLERANCE_PX = 3  # lossy formats move a crease a little


def variants_of(clean):
    exif = {f"turned {it}.jpg": saved_turned(clean, "JPEG", it, quality=95) for it in range(1, 9)}
    deep = np.asarray(clean)[..., ::-1].astype(np.uint16) * 257
    return exif | {
        "turned.heic": saved_turned(clean, "HEIF", 6, quality=90, enc_params={"preset": "ultrafast"}),
        "cmyk.jpg": saved(clean.convert("CMYK"), "JPEG", quality=95),
        "cmyk.tif": saved(clean.convert("CMYK"), "TIFF"),
        "alpha.png": saved(clean.convert("RGBA"), "PNG", compress_level=1),
        "palette.png": saved(clean.quantize(), "PNG"),
        "deep.png": cv2.imencode(".png", deep)[1].tobytes(),
        "deep.tiff": cv2.imencode(".tiff", deep)[1].tobytes(),
        "progressive.jpg": saved(clean, "JPEG", quality=95, progressive=True),
        "pages.tif": saved(clean, "TIFF", save_all=True, append_images=[ImageOps.mirror(clean)]),
        "really a bmp.jpg": saved(clean, "BMP"),
        "UPPER.JPG": saved(clean, "JPEG", quality=95),
        "手 é/рука.webp": saved(clean, "WEBP", quality=95),
    }


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(content)
    return list(files)


def test_every_variant_gives_the_fingers_of_the_clean_file(crease):
    names = write(variants_of(Image.open("001_0.png")))
    clean, *others = map(json.loads, crease("inspect", "--json", "001_0.png", *names).stdout.splitlines())
    assert len(clean["fingers"]) == 4 and [record["file"] for record in others] == names
    for record in others:
        assert (record["status"], record["side"]) == (clean["status"], clean["side"]), record["file"]
        for finger, expected in zip(record["fingers"], clean["fingers"], strict=True):
            assert finger["name"] == expected["name"], record["file"]
            shifts = np.subtract(finger["middles"], expected["middles"])
            assert abs(shifts).max() <= TOLERANCE_PX, record["file"]


@pytest.fixture
def causes(crease):
    """Why each bad file is refused, by its name."""
    png, jpeg = Path("001_0.png").read_bytes(), saved(Image.open("001_0.png"), "JPEG")
    header = b"IHDR" + struct.pack(">II", 20_000, 10_001) + png[24:29]
    files = {
        "cut é.jpg": (jpeg[: len(jpeg) // 2], "cut short"),
        "mended.jpg": (jpeg[: len(jpeg) // 2] + b"\xff\xd9", "cut short"),
        "empty.png": (b"", "is empty"),
        "text.jpg": (b"some words", "not a picture"),
        "huge.png": (png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:], "200 megapixels"),
    }
    write({name: content for name, (content, _) in files.items()})
    return {name: cause for name, (_, cause) in files.items()}


def assert_named(causes, output):
    for name, cause in causes.items():
        assert any(name in line and cause in line for line in output.splitlines()), (name, output)


@pytest.mark.parametrize(
    "command", ["inspect", "compare --scores out.csv", "enroll 001 --consent given", "identify"]
)
def test_commands_on_images_name_what_they_refuse(crease, causes, command):
    crease("enroll", "001", "001_0.png", "--consent", "given")
    assert_named(causes, crease(*command.split(), *causes, "001_1.png", status=1).output)


def test_verify_names_what_it_refuses(crease, causes):
    crease("enroll", "001", "001_0.png", "--consent", "given")
    assert_named({"mended.jpg": "cut short"}, crease("verify", "001", "mended.jpg", status=3).output)


@pytest.mark.parametrize("command", ["import labels.csv --consent given", "evaluate labels.csv --out report"])
def test_commands_on_labels_name_what_they_refuse(crease, causes, command):
    rows = ["file,subject", "001_0.png,1", "001_1.png,1", "002_0.png,2", *(f"{name},3" for name in causes)]
    Path("labels.csv").write_text("\n".join(rows), encoding="utf-8")
    assert_named(causes, crease(*command.split(), status=1).output)
