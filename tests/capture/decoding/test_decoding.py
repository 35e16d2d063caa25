"""Files as other programs write them: each shows the picture, before and after its place is taken out."""

import base64
import bz2
import gzip
import io
import lzma
import struct
import tarfile
import tracemalloc
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pypdfium2 as pdfium
import pytest
import tifffile
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image

from workstation.capture.decoding import shaping
from workstation.capture.decoding.refusals import PhotoError
from workstation.capture.metadata.photo_place import without_place
from workstation.capture.photos import decode, read_photo

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

PLACE = b"Hidden Valley"
Y, X = np.mgrid[:90, :125]
RGB = np.dstack([X * 2, Y * 2, 250 - X - Y]).astype(np.uint8)
GREY = RGB[..., 2]
NOISE = np.random.default_rng(0).integers(0, 256, RGB.shape, np.uint8)


def saved(kind, pixels=RGB, **options):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, kind, **options)
    return file.getvalue()


def tiff(pixels, **options):
    file = io.BytesIO()
    tifffile.imwrite(file, pixels, **options)
    return file.getvalue()


def assert_shows(data, expected, tolerance=0):
    expected = np.dstack([expected] * 3) if expected.ndim == 2 else expected
    pixels = decode(data).pixels
    assert pixels.shape == expected.shape
    assert abs(pixels.astype(int) - expected).mean() <= tolerance
    cleaned = without_place(data)
    assert PLACE not in cleaned
    assert np.array_equal(decode(cleaned).pixels, pixels)
    assert without_place(cleaned) == cleaned


def refusal(tmp_path, data):
    (tmp_path / "a.jpg").write_bytes(data)
    with pytest.raises(PhotoError) as raised:
        read_photo(tmp_path / "a.jpg")
    return str(raised.value)


def test_a_progressive_jpeg_needs_no_last_refinement():
    data = saved("JPEG", progressive=True, quality=95)
    assert_shows(data[: data.rindex(b"\xff\xda")] + b"\xff\xd9", RGB, 2)


def test_an_arithmetic_jpeg():
    ramp = base64.b64decode(  # by `cjpeg -arithmetic`; Pillow cannot write one
        "/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAAgGBgcGBQgHBwcJCQgKDBQNDAsLDBkSEw8UHRofHh0aHBwgJC4nICIsIxwcKDcp"
        "LDAxNDQ0Hyc5PTgyPC4zNDL/yQALCAAIABABAREA/8wABgAQEAX/2gAIAQEAAD8A/wCy8TNI9Exf/9k="
    )
    assert_shows(ramp, X[:8, :16] * 16, 2)


def test_a_jpeg_that_lacks_only_its_end_marker_is_whole():
    assert_shows(saved("JPEG")[:-2], RGB, 2)


def test_a_thumbnail_does_not_hide_that_a_jpeg_is_cut():
    data = saved("JPEG", NOISE, comment=saved("JPEG"))
    with pytest.raises(PhotoError, match="cut short"):
        decode(data[:-500])


@pytest.mark.parametrize(
    ("marker", "content"),
    [
        (0xE0, b"JFIF\0"),
        (0xE1, b"Exif\0\0no TIFF header"),
        (0xE1, b"Exif\0\0II*\0\xff\xff\xff\x7f"),
        (0xE1, b"Exif\0\0MM\0*\0\0\0\x08\xff\xff\x01"),
        (0xE1, b"http://ns.adobe.com/xap/1.0/\0<\xff"),
        (0xE2, b"ICC_PROFILE\0"),
        (0xE2, b"MPF\0II*\0\x08"),
        (0xED, b"Photoshop 3.0\x008BIM\x04\x04"),
        (0xEE, b"Adobe"),
    ],
)
def test_a_broken_jpeg_segment_does_no_harm(marker, content):
    data = saved("JPEG", dpi=(300, 300))
    assert_shows(data[:2] + struct.pack(">BBH", 0xFF, marker, len(content) + 2) + content + data[2:], RGB, 2)


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "AVIF"])
def test_broken_exif_does_no_harm(kind):
    exif = Image.Exif()
    exif[ExifTags.Base.ImageDescription] = PLACE.decode()
    data = saved(kind, exif=exif.tobytes())
    assert b"MM\0*" in data
    assert_shows(data.replace(b"MM\0*", b"????"), RGB, 3)


@pytest.mark.parametrize(
    ("chunk", "checksum_error"),
    [
        (b"tEXtPlace\0" + PLACE, 1),
        (b"iCCPname\0\0?", 1),
        (b"zTXtLong\0\0" + zlib.compress(bytes(10**7)), 0),
    ],
    ids=["text", "profile", "long text"],
)
def test_a_broken_png_chunk_spares_the_picture_and_its_orientation(chunk, checksum_error):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    data = saved("PNG", np.rot90(RGB), exif=exif)
    framed = (len(chunk) - 4).to_bytes(4) + chunk + (zlib.crc32(chunk) ^ checksum_error).to_bytes(4)
    assert_shows(data[:33] + framed + data[33:], RGB)


@pytest.mark.parametrize("tag", [(34665, "I", 1, 10**9), (34853, "I", 1, 3), (700, "H", 2, (1, 2))])
def test_a_broken_tiff_tag_does_no_harm(tag):
    data = tiff(RGB, extratags=[(65000, *tag[1:])], byteorder="<")
    assert_shows(data.replace(struct.pack("<H", 65000), struct.pack("<H", tag[0]), 1), RGB)


@pytest.mark.parametrize("compression", [None, "zlib"])
@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("bits", [1, 8, 16])
def test_white_is_zero(bits, order, compression):
    stored = {1: GREY < 128, 8: ~GREY, 16: ~(GREY.astype(np.uint16) * 257)}[bits]
    data = tiff(stored, photometric="miniswhite", byteorder=order, compression=compression)
    assert_shows(data, (GREY >= 128) * 255 if bits == 1 else GREY)


@pytest.mark.parametrize("bits", [10, 12])
def test_deep_avif(bits):
    deep = (RGB[..., ::-1] * ((2**bits - 1) / 255)).round().astype(np.uint16)
    assert_shows(cv2.imencode(".avif", deep, [cv2.IMWRITE_AVIF_DEPTH, bits])[1].tobytes(), RGB, 2)


@pytest.mark.parametrize("white", [255, 1023, 65535])
@pytest.mark.parametrize("number", [2, 3, 5, 6, 7])
def test_pnm_with_levels(number, white):
    expected = GREY if number in (2, 5) else RGB
    levels = (expected * (white / 255)).round().astype(">u2" if white > 255 else "u1")
    header = b"P%d\n# %b\n125 90\n%d\n" % (number, PLACE, white)
    if number == 7:
        header = b"P7\n# %b\nWIDTH 125\nHEIGHT 90\nDEPTH 3\nMAXVAL %d\nENDHDR\n" % (PLACE, white)
    raster = " ".join(map(str, levels.flat)).encode() if number < 4 else levels.tobytes()
    assert_shows(header + raster + b"\n# " + PLACE, expected)
    with pytest.raises(PhotoError, match="cut short"):
        decode(header + raster[:-20])


def test_pnm_bitmaps():
    black = GREY < 128
    assert_shows(b"P4 125 90\n" + np.packbits(black, axis=1).tobytes(), ~black * 255)
    assert_shows(b"P1 125 90\n" + (black + ord("0")).astype(np.uint8).tobytes(), ~black * 255)


@given(st.integers(1, 40), st.integers(1, 40), st.sampled_from([1, 2, 4]), st.integers(1, 8))
def test_bands_give_what_the_whole_picture_would(columns, rows, scale, orientation):
    stored = NOISE[: rows + scale, : columns + scale].copy()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shaping, "_BAND_PIXELS", 50)
        banded = shaping.assembled(lambda a, b: stored[a:b], stored.shape[1::-1], scale, orientation)
    assert np.array_equal(banded, shaping.reduced(shaping.upright(stored, orientation), scale))


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "PPM"])
def test_no_array_holds_a_large_picture_at_full_size(monkeypatch, kind):
    monkeypatch.setattr(shaping, "_BAND_PIXELS", 10**5)
    large = np.zeros((3000, 3000, 3), np.uint8)
    data = saved(kind, large)
    tracemalloc.start()
    decode(data)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < large.nbytes / 3


def written(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def pdf(*pictures, page_size=(595.3, 841.9), rotation=0):
    """Each picture is JPEG data or pixels, with its matrix."""
    document = pdfium.PdfDocument.new()
    page = document.new_page(*page_size)
    for content, matrix in pictures:
        image = pdfium.PdfImage.new(document)
        if isinstance(content, bytes):
            image.load_jpeg(io.BytesIO(content), inline=True)
        else:
            image.set_bitmap(pdfium.PdfBitmap.from_pil(Image.fromarray(content)))
        image.set_matrix(pdfium.PdfMatrix(*matrix))
        page.insert_obj(image)
    page.gen_content()
    page.set_rotation(rotation)
    document.new_page(100, 100)
    document.new_attachment("place.txt").set_data(PLACE)
    return written(document)


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("page_size", [(595.3, 841.9), (101.3, 777), (14400, 14400)])
def test_a_pdf_gives_its_scan_pixel_for_pixel_as_the_page_is_shown(page_size, rotation):
    photo = saved("JPEG", NOISE, comment=PLACE)
    data = pdf((photo, (87.5, 0, 0, 63, 7.7, 31.1)), page_size=page_size, rotation=rotation)
    assert PLACE in data
    assert_shows(data, np.rot90(decode(photo).pixels, -rotation // 90))
    assert without_place(photo) in without_place(data)
    assert len(pdfium.PdfDocument(without_place(data))) == 1


@pytest.mark.parametrize(
    ("matrix", "expected"),
    [((0, 125, -90, 0, 100, 9), np.rot90(NOISE)), ((-125, 0, 0, 90, 200, 9), NOISE[:, ::-1])],
    ids=["turned", "mirrored"],
)
def test_a_scan_that_is_placed_turned(matrix, expected):
    assert_shows(pdf((NOISE, matrix)), expected)


def test_a_scan_in_strips_is_joined_and_a_logo_left_out():
    strips = [(RGB[top : top + 30], (125, 0, 0, 30, 50, 400 - top)) for top in (0, 30, 60)]
    assert_shows(pdf(*strips, (NOISE, (10, 0, 0, 10, 500, 20))), RGB, 1)


def test_a_scan_inside_a_form():
    source = pdfium.PdfDocument(pdf((NOISE, (125, 0, 0, 90, 30, 40))))
    document = pdfium.PdfDocument.new()
    form = source.page_as_xobject(0, document).as_pageobject()
    form.transform(pdfium.PdfMatrix().scale(0.5, 0.5).translate(20, 70))
    page = document.new_page(600, 600)
    page.insert_obj(form)
    page.gen_content()
    assert_shows(written(document), NOISE)


def test_a_huge_page_without_a_picture_is_drawn_within_bounds():
    picture = decode(pdf(page_size=(14400, 14400)))
    assert picture.pixels.shape[0] * picture.scale == 5000


def test_pdfs_that_cannot_be_used_say_why(tmp_path):
    whole = saved("PDF")
    keys = b"/O<%b>/U<%b>" % (b"11" * 32, b"22" * 32)
    locked = whole.replace(b"/Root", b"/Encrypt<</Filter/Standard/V 1/R 2/P -4%b>>/Root" % keys)
    huge = whole.replace(b"/Width 125", b"/Width 99999").replace(b"/Height 90", b"/Height 9999")
    assert "password" in refusal(tmp_path, locked)
    assert "no pages" in refusal(tmp_path, written(pdfium.PdfDocument.new()))
    assert "cut short" in refusal(tmp_path, whole[: len(whole) // 2])
    assert "200 megapixels" in refusal(tmp_path, huge)


def test_threads_read_pdfs_alike():
    data = pdf((NOISE, (125, 0, 0, 90, 0, 0)))
    with ThreadPoolExecutor(4) as pool:
        assert all(np.array_equal(it.pixels, NOISE) for it in pool.map(decode, [data] * 40))


def preview_and_sensor():
    file = io.BytesIO()
    with tifffile.TiffWriter(file) as writer:
        writer.write(RGB, subfiletype=1, subifds=1)
        writer.write(GREY.astype(np.uint16), photometric="cfa")
    return file.getvalue()


RAW_FILES = {
    "DNG": tiff(RGB, extratags=[(50706, "B", 4, (1, 4, 0, 0))]),
    "NEF, ARW, PEF": preview_and_sensor(),
    "CR2": b"II*\0\x10\0\0\0CR\x02\0",
    "CR3": b"\0\0\0\x18ftypcrx \0\0\0\x01crx isom",
    "CRW": b"II\x1a\0\0\0HEAPCCDR",
    "RAF": b"FUJIFILMCCD-RAW 0201",
    "ORF": b"IIRO\x08\0\0\0",
    "RW2": b"IIU\0\x18\0\0\0",
    "X3F": b"FOVb\0\0\x04\0",
}


@pytest.mark.parametrize("name", RAW_FILES)
def test_a_raw_file_is_told_by_content(tmp_path, name):
    assert "raw file. Export it" in refusal(tmp_path, RAW_FILES[name])


def test_a_raw_file_that_is_already_stored_still_shows_its_preview():
    assert_shows(RAW_FILES["DNG"], RGB)


def zipped(name):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(name, saved("PDF"))
    return file.getvalue()


def test_an_archive_is_to_be_unpacked(tmp_path):
    compressed = [module.compress(saved("JPEG")) for module in (gzip, bz2, lzma)]
    tar = tarfile.TarInfo("BM.jpg").tobuf()
    for data in (zipped("a.pdf"), tar, b"7z\xbc\xaf\x27\x1c", b"Rar!\x1a\x07\0", *compressed):
        assert "Unpack it" in refusal(tmp_path, data)
    assert "office document" in refusal(tmp_path, zipped("[Content_Types].xml"))
