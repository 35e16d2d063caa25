"""What a file holds, told by its first bytes: a scan has no name, and a photo's may be wrong."""

import re

# The first that fits counts. A picture's key is its usual suffix.
_SIGNATURES = {
    "document": rb"PK\x03\x04.{26}(\[Content_Types\]\.xml|_rels/|docProps/|mimetype)",
    "archive": rb"PK(\x03\x04|\x05\x06|\x07\x08)|7z\xbc\xaf|Rar!|\x1f\x8b|BZh\d|\xfd7zXZ|\x28\xb5\x2f\xfd"
    rb"|MSCF|.{257}ustar(\x0000|  \0)",
    "raw": rb"....ftypcrx |II....HEAPCCDR|FUJIFILMCCD-RAW|IIR[OS]|MMOR|IIU\0|FOVb|\0MRM",
    "jpg": rb"\xff\xd8",
    "png": rb"\x89PNG",
    "tif": rb"II|MM",
    "bmp": rb"BM",
    "webp": rb"RIFF....WEBP",
    "avif": rb"....ftyp(avi[fs]|(mif1|msf1|miaf)(....){1,6}avi[fs])",
    "heic": rb"....ftyp(hei[cmsx]|hev[cmsx]|mif[12]|msf1|miaf)",
    "pbm": rb"P[14][\s#]",
    "pgm": rb"P[25][\s#]",
    "ppm": rb"P[36][\s#]",
    "pam": rb"P7\s",
    # MP4 and QuickTime, Matroska and WebM, AVI, and MPEG transport streams with and without time codes.
    "video": rb"....(ftyp|moov|mdat|wide|free|skip)|\x1a\x45\xdf\xa3|RIFF....AVI "
    rb"|(G.{187}){4}|(....G.{187}){4}",
    "pdf": rb".{0,1024}%PDF-",
}
HEAD_BYTES = 2048  # enough for every signature
PNM_FORMATS = ("pbm", "pgm", "ppm", "pam")
VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".3gp", ".mkv", ".webm", ".avi", ".mts", ".m2ts")


def format_of(data: bytes) -> str:
    """A key of `_SIGNATURES`, or "bin"."""
    return next((name for name, signature in _SIGNATURES.items() if re.match(signature, data, re.S)), "bin")
