import io
import struct
import zlib
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageOps

from workstation.capture import photos
from workstation.capture.decoding.refusals import PhotoError
from workstation.capture.photos import decode, encode_png, read_photo

pillow_heif.register_heif_opener()

FORMATS = ["JPEG", "PNG", "TIFF", "BMP", "WEBP", "HEIF", "AVIF"]
STORED_AS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


@pytest.fixture(scope="module")
def clean():
    y, x = np.mgrid[:96, :128]
    return Image.fromarray(np.dstack([x * 2, y * 2, 250 - x - y]).astype(np.uint8))


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def saved_turned(upright, kind, orientation, **options):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    stored = upright.transpose(STORED_AS[orientation]) if orientation in STORED_AS else upright
    return saved(stored, kind, exif=exif.tobytes(), **options)


def assert_shows(data, expected, tolerance=3):
    pixels, expected = decode(data).pixels, np.asarray(expected.convert("RGB"))
    assert (pixels.shape, pixels.dtype) == (expected.shape, np.uint8)
    assert abs(pixels.astype(int) - expected).mean() <= tolerance


@pytest.mark.parametrize("kind", FORMATS)
def test_format_is_told_by_content_whatever_the_name(clean, kind, tmp_path):
    path = tmp_path / "手 é.JPG"
    path.write_bytes(saved(clean, kind))
    assert_shows(read_photo(path), clean)


@pytest.mark.parametrize("orientation", range(10))
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "AVIF"])
def test_orientation_is_applied_once(clean, kind, orientation):
    assert_shows(saved_turned(clean, kind, orientation), clean)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_heic_orientation_is_applied_once(clean, orientation):
    assert_shows(saved_turned(clean, "HEIF", orientation), clean)


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("scale", [2, 4, 8, 16])
def test_a_reduced_picture_keeps_the_originals_coordinates(monkeypatch, kind, orientation, scale):
    monkeypatch.setattr(photos, "WORKING_SIDE_PX", 20)
    y, x = np.mgrid[:275, :353]  # no multiple of any scale
    spot = 250 * np.exp(-((x - 140.3) ** 2 + (y - 120.8) ** 2) / 1200)
    upright = Image.fromarray(spot.round().astype(np.uint8)).convert("RGB")
    picture = decode(saved_turned(upright, kind, orientation, quality=100), max_scale=scale)
    moments = cv2.moments(picture.pixels[..., 0].astype(float) ** 2)
    centre = picture.frame.to_original((moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]))
    assert (picture.scale, picture.pixels.shape) == (scale, (275 // scale, 353 // scale, 3))
    assert centre == pytest.approx((140.3, 120.8), abs=0.15)


@pytest.mark.parametrize(
    ("size", "max_scale", "scale"),
    [
        ((1399, 50), None, 1),
        ((50, 1400), None, 2),
        ((4000, 50), None, 4),
        ((4000, 50), 3.9, 2),
        ((4000, 50), 1, 1),
        ((4000, 50), 0.4, 1),
        ((4000, 1), None, 1),
    ],
)
def test_reduction(size, max_scale, scale):
    picture = decode(saved(Image.new("RGB", size), "JPEG"), max_scale=max_scale)
    assert (picture.scale, picture.pixels.shape[:2]) == (scale, (size[1] // scale, size[0] // scale))


@pytest.mark.parametrize(
    ("mode", "kind", "options"),
    [
        ("CMYK", "JPEG", {}),
        ("CMYK", "TIFF", {}),
        ("RGB", "JPEG", {"progressive": True}),
        ("RGB", "TIFF", {"compression": "tiff_lzw"}),
        ("L", "JPEG", {}),
        ("LA", "PNG", {}),
        ("RGBA", "PNG", {}),
        ("RGBA", "WEBP", {}),
        ("P", "PNG", {}),
        ("P", "BMP", {}),
        ("1", "TIFF", {}),
    ],
)
def test_colour_modes(clean, mode, kind, options):
    assert_shows(saved(clean.convert(mode), kind, **options), clean.convert(mode))


def test_transparent_parts_are_black(clean):
    cut_out = np.array(clean.convert("RGBA"))
    cut_out[:, :10, 3] = 0
    pixels = decode(saved(Image.fromarray(cut_out), "PNG")).pixels
    assert not pixels[:, :10].any()
    assert (pixels[:, 10:] == cut_out[:, 10:, :3]).all()


@pytest.mark.parametrize("suffix", [".png", ".tiff"])
@pytest.mark.parametrize(("mode", "factor"), [("RGB", 257), ("L", 257), ("L", 16)])
def test_sixteen_bits(clean, suffix, mode, factor):
    deep = np.asarray(clean.convert(mode)).astype(np.uint16) * factor
    data = cv2.imencode(suffix, deep[..., ::-1] if mode == "RGB" else deep)[1].tobytes()
    assert_shows(data, clean.convert(mode), tolerance=1)


@pytest.mark.parametrize("kind", ["TIFF", "MPO"])
def test_the_first_page_is_used(clean, kind):
    assert_shows(saved(clean, kind, save_all=True, append_images=[ImageOps.invert(clean)]), clean)


@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
@pytest.mark.parametrize(("kind", "progressive"), [*((kind, False) for kind in FORMATS), ("JPEG", True)])
def test_truncated_files_are_refused(kind, progressive, share):
    noise = np.random.default_rng(0).integers(0, 256, (96, 128, 3), np.uint8)
    data = saved(Image.fromarray(noise), kind, progressive=progressive)
    with pytest.raises(PhotoError, match="damaged"):
        decode(data[: int(len(data) * share)])


@pytest.mark.parametrize("share", [0.2, 0.5, 0.7])
@pytest.mark.parametrize("mode", ["RGB", "L", "CMYK"])
@pytest.mark.parametrize("options", [{}, {"restart_marker_rows": 1}])
def test_a_cut_jpeg_is_refused_even_with_an_end_marker(mode, options, share):
    noise = np.random.default_rng(0).integers(0, 256, (96, 128, 3), np.uint8)
    data = saved_turned(Image.fromarray(noise).convert(mode), "JPEG", 6, **options)
    with pytest.raises(PhotoError, match="cut short"):
        decode(data[: int(len(data) * share)] + b"\xff\xd9")


@pytest.mark.parametrize("trailer", [b"", b"a phone's video \xff\xd9"])
@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_rows": 1}])
def test_a_whole_jpeg_on_mid_grey_is_not_taken_for_a_cut_one(clean, options, trailer):
    on_grey = ImageOps.expand(clean, 48, (128, 128, 128))
    assert_shows(saved(on_grey, "JPEG", **options) + trailer, on_grey)


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b"file,subject\n", "not a picture")])
def test_other_files_are_refused(tmp_path, content, cause):
    (tmp_path / "a.jpg").write_bytes(content)
    with pytest.raises(PhotoError, match=cause):
        read_photo(tmp_path / "a.jpg")


def test_missing_files_and_folders_are_refused(tmp_path):
    with pytest.raises(PhotoError, match="No such file"):
        read_photo(tmp_path / "a.jpg")
    with pytest.raises(PhotoError, match="folder"):
        read_photo(tmp_path)


def test_a_name_that_the_locale_cannot_spell_is_refused():
    with pytest.raises(PhotoError, match="locale"):
        read_photo("\ud800.jpg")


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "a.tif").open("wb") as file:
        file.truncate(901 * 10**6)
    with pytest.raises(PhotoError, match=r"901 MB.*900 MB"):
        read_photo(tmp_path / "a.tif")


def test_too_many_pixels_are_refused_from_the_header(clean, tmp_path):
    png = saved(clean, "PNG")
    header = b"IHDR" + struct.pack(">II", 20_000, 10_001) + png[24:29]
    (tmp_path / "a.png").write_bytes(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])
    with pytest.raises(PhotoError, match=r"20000 × 10001.*200 megapixels"):
        read_photo(tmp_path / "a.png")


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "BMP", "WEBP", "AVIF", "PPM", "PDF"])
@given(place=st.integers(0, 400), byte=st.integers(0, 255))
def test_a_damaged_byte_gives_a_picture_or_a_photo_error(clean, kind, place, byte):
    data = bytearray(saved_turned(clean, kind, 6))
    data[place % len(data)] = byte
    try:
        pixels = decode(bytes(data)).pixels
    except PhotoError as error:
        assert str(error).endswith(".")
    else:
        assert (pixels.shape[2], pixels.dtype) == (3, np.uint8)


def test_threads_decode_alike(clean):
    files = [saved(clean, kind) for kind in FORMATS] * 4
    with ThreadPoolExecutor(4) as pool:
        for data, picture in zip(files, pool.map(decode, files), strict=True):
            assert (picture.pixels == decode(data).pixels).all()


def test_png_is_lossless_and_carries_its_resolution(clean):
    png = encode_png(np.asarray(clean), dpi=300)
    assert_shows(png, clean, tolerance=0)
    assert Image.open(io.BytesIO(png)).info["dpi"] == pytest.approx((300, 300), abs=0.01)
