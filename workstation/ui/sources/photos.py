"""Photos and videos from the file dialog, a drop or the clipboard. Files are read later, by a worker."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QMimeData
from PySide6.QtGui import QImage, QImageWriter
from PySide6.QtWidgets import QFileDialog, QWidget

from workstation.capture.formats import VIDEO_SUFFIXES
from workstation.capture.photos import SUFFIXES, read_photo
from workstation.support.translation import tr
from workstation.workflows.imports.import_sources import LIST_SUFFIXES
from workstation.workflows.samples.analysis import Analysis


@dataclass(frozen=True)
class Arrival:
    """An image on its way to a page."""

    read: Callable[[], bytes]  # blocks
    file_name: str = ""
    path: Path | None = None
    analysis: Analysis | None = None  # of a sample that was taken from a video

    @classmethod
    def of(cls, analysis: Analysis) -> "Arrival":
        return cls(lambda: analysis.original, analysis.file_name, analysis=analysis)

    @property
    def seems_video(self) -> bool:
        """By its name, which needs no reading."""
        return self.path is not None and self.path.suffix.lower() in VIDEO_SUFFIXES

    def video(self) -> Path | None:
        """Blocks. Its path, if it is one."""
        from workstation.capture.camera.videos import is_video

        return self.path if self.path and is_video(self.path) else None


def from_paths(paths: Iterable[Path | str]) -> list[Arrival]:
    return [Arrival(partial(read_photo, path), Path(path).name, Path(path)) for path in paths]


def holds_photo(mime: QMimeData | None) -> bool:
    return mime is not None and (mime.hasImage() or bool(_local_paths(mime)))


def folder_or_list(mime: QMimeData, *more_suffixes: str) -> Path | None:
    """One folder or labels file. Anything else is taken for photos."""
    match _local_paths(mime):
        case [path] if path.suffix.lower() in (*LIST_SUFFIXES, *more_suffixes) or path.is_dir():
            return path
    return None


def from_mime(mime: QMimeData) -> list[Arrival]:
    """Files and encoded bytes come first: Qt's own decoding would lose the EXIF orientation."""
    if paths := _local_paths(mime):
        return from_paths(paths)
    for kind in ("image/png", "image/jpeg"):
        if encoded := bytes(mime.data(kind).data()):
            return [Arrival(partial(bytes, encoded))]
    return [Arrival(partial(_encode, QImage(mime.imageData())))] if mime.hasImage() else []


def photo_dialog(parent: QWidget, *, several: bool) -> QFileDialog:
    dialog = QFileDialog(parent, tr("Open photos"))
    dialog.setNameFilters(
        [_name_filter(tr("Photos and videos"), [*SUFFIXES, *VIDEO_SUFFIXES]), tr("All files") + " (*)"]
    )
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles if several else QFileDialog.FileMode.ExistingFile)
    return dialog


def video_patterns() -> str:
    return _name_filter(tr("Videos"), VIDEO_SUFFIXES)


def _name_filter(title: str, suffixes: Iterable[str]) -> str:
    patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in sorted(suffixes))
    return f"{title} ({patterns})"


def _local_paths(mime: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in mime.urls() if url.isLocalFile()]


def _encode(image: QImage) -> bytes:
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())
