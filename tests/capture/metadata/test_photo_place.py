import io
import struct

import numpy as np
import pillow_heif
import pytest
import tifffile
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageOps
from PIL.PngImagePlugin import PngInfo

from workstation.capture.metadata.photo_place import without_place
from workstation.capture.photos import decode, encode_png

pillow_heif.register_heif_opener()
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

PLACE = b"Hidden Valley"
LATITUDE = 1234567
XMP = (
    b'<x:xmpmeta xmlns:x="adobe:ns:meta/"><a photoshop:City="'
    + PLACE
    + b'" tiff:Orientation="6"/></x:xmpmeta>'
)
VIDEO = b"\0\0\0\x10ftypmp42\0\0\0\0" + struct.pack(">I4s", 8 + len(PLACE), b"moov") + PLACE
PIXELS = np.random.default_rng(0).integers(0, 256, (48, 64, 3), np.uint8)
PICTURE = Image.fromarray(PIXELS)
FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "HEIF", "AVIF")


def exif(orientation=6):
    tags = Image.Exif()
    tags[ExifTags.Base.Orientation] = orientation
    tags[ExifTags.Base.ImageDescription] = PLACE.decode()
    tags[ExifTags.IFD.GPSInfo] = {1: "N", 2: (float(LATITUDE), 0.0, 0.0)}
    tags[ExifTags.IFD.Exif] = {ExifTags.Base.MakerNote: PLACE}
    return tags.tobytes()


def saved(kind, picture=PICTURE, **options):
    file = io.BytesIO()
    others = [picture.rotate(180)] if options.get("save_all") else []
    picture.copy().save(file, kind, append_images=others, **options)
    return file.getvalue()


def tiff(**options):
    file = io.BytesIO()
    tags = [(700, 1, len(XMP), XMP), (33723, 7, len(PLACE), PLACE), (33922, 4, 2, (LATITUDE, 0))]
    tifffile.imwrite(file, PIXELS, description=PLACE.decode(), extratags=tags, **options)
    return file.getvalue()


def segment(marker, content):
    return struct.pack(">BBH", 0xFF, marker, len(content) + 2) + content


def png_texts():
    texts = PngInfo()
    texts.add_text("Location", PLACE.decode())
    texts.add_itxt("XML:com.adobe.xmp", XMP.decode())
    texts.add(b"prVt", PLACE, after_idat=True)
    return texts


def between_scans():
    data = saved("JPEG", progressive=True)
    at = data.rindex(b"\xff\xda")
    return data[:at] + segment(0xFE, PLACE) + data[at:]


def upright(data):
    return np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(data))))


def holds_place(data):
    return any(it in data for it in (PLACE, LATITUDE.to_bytes(4), LATITUDE.to_bytes(4, "little")))


PLACED = {
    **{kind: saved(kind, exif=exif(), xmp=XMP) for kind in FORMATS},
    **{f"{kind} and video": saved(kind, exif=exif()) + VIDEO for kind in FORMATS},
    **{
        f"{kind} pages": saved(kind, exif=exif(), save_all=True)
        for kind in ("MPO", "PNG", "TIFF", "WEBP", "HEIF")
    },
    **{f"{kind} turned by XMP": saved(kind, xmp=XMP) for kind in ("JPEG", "WEBP")},
    "IPTC": saved("JPEG", extra=segment(0xED, b"Photoshop 3.0\0" + PLACE), comment=PLACE),
    "CMYK": saved("JPEG", PICTURE.convert("CMYK"), exif=exif()),
    "restarts": saved("JPEG", exif=exif(), restart_marker_blocks=1),
    "comment between scans": between_scans(),
    "PNG texts": saved("PNG", pnginfo=png_texts()),
    "WebP with alpha": saved("WEBP", PICTURE.convert("RGBA"), exif=exif(), lossless=True),
    "HEIF tiles": saved("HEIF", PICTURE.resize((256, 192)), exif=exif(), tile_size=64, thumbnails=[64]),
    "BigTIFF": tiff(bigtiff=True, rowsperstrip=5),
    "TIFF tiles": tiff(tile=(16, 16), compression="zlib", byteorder=">"),
    "JPEG in TIFF": saved("TIFF", compression="jpeg", description=PLACE.decode()),
}


@pytest.mark.parametrize("name", PLACED)
def test_the_place_goes_and_the_picture_stays(name):
    original = PLACED[name]
    cleaned = without_place(original)
    assert holds_place(original) and not holds_place(cleaned)
    assert np.array_equal(upright(cleaned), upright(original))
    assert np.array_equal(decode(cleaned).pixels, decode(original).pixels)
    assert without_place(cleaned) == cleaned


@pytest.mark.parametrize("kind", [*FORMATS, "BMP"])
def test_a_file_without_metadata_stays_as_it_is(kind):
    assert without_place(saved(kind)) == saved(kind)


def test_a_scan_stays_as_it_is():
    scan = encode_png(PIXELS, 300, software="Crease")
    assert without_place(scan) == scan


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_the_colour_profile_stays(kind):
    cleaned = without_place(saved(kind, exif=exif(), icc_profile=b"a profile"))
    assert Image.open(io.BytesIO(cleaned)).info["icc_profile"] == b"a profile"


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_broken_exif_goes_too(kind):
    cleaned = without_place(saved(kind, exif=b"Exif\0\0no TIFF header " + PLACE))
    assert not holds_place(cleaned)
    assert np.array_equal(upright(cleaned), upright(saved(kind)))


def test_a_tiff_with_a_wrong_byte_count_keeps_its_pixels():
    count = struct.pack("<HHII", 279, 4, 1, PIXELS.size)
    original = saved("TIFF", exif=exif(1))
    assert count in original
    cleaned = without_place(original.replace(count, struct.pack("<HHII", 279, 4, 1, 1)))
    assert np.array_equal(upright(cleaned), PIXELS)


def test_a_tiff_that_counts_too_many_tags_keeps_its_pixels():
    original = bytearray(saved("TIFF", exif=exif(1)))
    original[9] = 2
    cleaned = without_place(bytes(original))
    assert not holds_place(cleaned)
    assert np.array_equal(upright(cleaned), PIXELS)


@settings(max_examples=200)
@given(
    st.sampled_from(list(PLACED)), st.dictionaries(st.integers(2, 500), st.integers(0, 255)), st.integers(0)
)
def test_no_damage_makes_it_raise(name, changes, cut):
    damaged = bytearray(PLACED[name])
    for offset, value in changes.items():
        damaged[offset] = value
    assert without_place(bytes(damaged[: 12 + cut]))[:2] == damaged[:2]
