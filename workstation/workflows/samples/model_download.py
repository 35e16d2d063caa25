"""Fetches the hand model from its makers."""

from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

from workstation.detection.finders import model_files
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
        raise RefusedError(model_files.NO_RUNTIME)
    wanted = [name for name in model_files.SHA256 if not _is_in_place(folder, name)]
    for name in wanted:
        try:
            model_files.install(name, _download(name, progress), folder)
        except model_files.ModelError as error:
            raise _refusal(name, "what arrived has the wrong SHA-256") from error
        except OSError as error:
            raise RefusedError(
                f"Cannot write to {folder}: {error.strerror}. Set CREASE_MODELS to a folder of your own."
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
                    raise _refusal(name, "what the server sends is too large to be the model")
                progress(name, len(content), size)
    except HTTPError as error:
        error.close()
        raise _refusal(name, f"the server answered with status {error.code}") from error
    except (OSError, HTTPException) as error:
        raise _refusal(name, f"the connection failed ({getattr(error, 'reason', error)})") from error
    if len(content) < (size or 0):
        raise _refusal(name, "the connection broke off")
    return bytes(content)


def _refusal(name: str, cause: str) -> RefusedError:
    return RefusedError(
        f"Cannot download {ADDRESS}/{name}: {cause}. Try again, or put {' and '.join(model_files.SHA256)} "
        "into a folder of your own and set CREASE_MODELS to it."
    )
