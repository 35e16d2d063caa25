"""Why a camera gives no pictures, and what to do next."""

from pathlib import Path

from workstation.capture.camera import v4l2
from workstation.capture.camera.records import Camera, CameraError, Fault
from workstation.support.translation import QT_TR_NOOP, tr

_WORDING: dict[Fault, str] = {
    "absent": QT_TR_NOOP("The camera {camera} is not connected. Plug it in, or choose another."),
    "unplugged": QT_TR_NOOP("{camera} was unplugged or switched off. Connect it, and try again."),
    "busy": QT_TR_NOOP(
        "{camera} is in use by another program. Close that, such as a video call or a browser tab, "
        "and try again."
    ),
    "denied": QT_TR_NOOP(
        "You have no permission to use {camera}. Join the group video with "
        "`sudo usermod -aG video $USER`, then log out and in again."
    ),
    "frozen": QT_TR_NOOP(
        "{camera} sends no new pictures. Open its privacy shutter if it has one, or unplug it and plug "
        "it in again. Then try again."
    ),
    "unreadable": QT_TR_NOOP("{camera} gives no pictures that Crease can read. Choose another camera."),
}


def camera_error(fault: Fault, title: str) -> CameraError:
    return CameraError(fault, tr(_WORDING[fault]).format(camera=title))


def denial(camera: Camera) -> CameraError | None:
    """The error that opening a listed camera would give for lack of permission."""
    is_denied = v4l2.fault_of(Path(camera.name).resolve()) == "denied"
    return camera_error("denied", camera.title) if is_denied else None


def unexplained_error(title: str) -> CameraError:
    """For Windows and macOS, where OpenCV does not pass the cause on."""
    message = tr(
        "{camera} cannot be opened. Check that it is connected, that no other program uses it, and that the "
        "system's privacy settings let Crease use the camera. Then try again."
    )
    return CameraError("absent", message.format(camera=title))
