"""Fetches the hand model from its makers."""

from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

from workstation.detection.finders import model_files
from workstation.support.translation import all_of, tr
from workstation.workflows.errors import RefusedError

ADDRESS = "https://storage.googleapis.com/mediapipe-assets"
TIMEOUT_S = 30.0  # of silence, so that a slow line still gets there
MAX_BYTES = 32 * 2**20  # the larger file has under 6 MB
_CHUNK_BYTES = 2**16

# A file's name, its bytes so far, and its size if the server tells it. It may raise to cancel.
DownloadProgress = Callable[[str, int, int | None], None]


def get_model(folder: Path, progress: DownloadProgress = lambda *_: None) -> list[str]:
    """Downloads the files that are missing or damaged, and returns their names. Raises RefusedError."""
    if not model_files.has_runtime():
        raise RefusedError(tr(model_files.NO_RUNTIME))
    wanted = [name for name in model_files.SHA256 if not _is_in_place(folder, name)]
    for name in wanted:
        try:
            model_files.install(name, _download(name, progress), folder)
        except model_files.ModelError as error:
            raise _refusal(
                name, tr("Cannot download {address}: what arrived has the wrong SHA-256.")
            ) from error
        except OSError as error:
            raise RefusedError(
                tr("Cannot write to {folder}: {cause}. Set CREASE_MODELS to a folder of your own.").format(
                    folder=folder, cause=error.strerror
                )
            ) from error
    return wanted


def _is_in_place(folder: Path, name: str) -> bool:
    try:
        return bool(model_files.read_checked(folder, name))
    except model_files.ModelError:
        return False


def _download(name: str, progress: DownloadProgress) -> bytes:
    content = bytearray()
    try:
        with urlopen(f"{ADDRESS}/{name}", timeout=TIMEOUT_S) as response:
            size: int | None = response.length
            while chunk := response.read1(_CHUNK_BYTES):
                content += chunk
                if max(len(content), size or 0) > MAX_BYTES:
                    raise _refusal(
                        name,
                        tr("Cannot download {address}: what the server sends is too large to be the model."),
                    )
                progress(name, len(content), size)
    except HTTPError as error:
        error.close()
        wording = tr("Cannot download {address}: the server answered with status {status}.")
        raise _refusal(name, wording, status=error.code) from error
    except (OSError, HTTPException) as error:
        wording = tr("Cannot download {address}: the connection failed ({cause}).")
        raise _refusal(name, wording, cause=getattr(error, "reason", error)) from error
    if len(content) < (size or 0):
        raise _refusal(name, tr("Cannot download {address}: the connection broke off."))
    return bytes(content)


def _refusal(name: str, wording: str, **values: object) -> RefusedError:
    cause = wording.format(address=f"{ADDRESS}/{name}", **values)
    advice = tr("Try again, or put {files} into a folder of your own and set CREASE_MODELS to it.")
    return RefusedError(f"{cause} {advice.format(files=all_of(list(model_files.SHA256)))}")
