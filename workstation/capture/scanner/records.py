"""What is asked of a scanner and what it answers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum

from workstation.support.translation import QT_TR_NOOP, tr

OptionValue = str | int | float | bool
Area = tuple[float, float, float, float]  # left, top, right, bottom

_CAMERA_DRIVERS = ("v4l", "qcam", "stv680", "gphoto2")


class Fault(Enum):
    """One physical cause each, with the next step."""

    NO_SUPPORT = QT_TR_NOOP(
        "Scanning needs SANE and python-sane, which are missing. Install libsane-dev and a C "
        "compiler, then python-sane. Photos work without them."
    )
    NO_SETUP = QT_TR_NOOP(
        "SANE could not be set up for the scan. Make room in the temporary folder and scan again."
    )
    NO_SCANNER = QT_TR_NOOP(
        "No scanner was found. Plug one in and switch it on. If it is on, your account may lack "
        "access: add it to the scanner group and log in again. Many newer USB scanners, such as "
        "the Canon LiDE 300, answer only to a search of the network, so try that too."
    )
    NONE_ANYWHERE = QT_TR_NOOP(
        "No scanner was found, on USB or on the network. Check its cable and power, and that your "
        "account is in the scanner group. Many newer scanners need sane-airscan, and ipp-usb on "
        "a cable."
    )
    NOT_FOUND = QT_TR_NOOP(
        "The scanner was not found. Check its cable and power, and that your account is in the "
        "scanner group, or choose a scanner again."
    )
    BUSY = QT_TR_NOOP("The scanner is busy. Close other scanning programs, wait a moment and scan again.")
    COVER_OPEN = QT_TR_NOOP("The scanner reports an open cover. Close it and scan again.")
    JAMMED = QT_TR_NOOP("The scanner is jammed. Clear it, check its transport lock and scan again.")
    FEEDER_EMPTY = QT_TR_NOOP(
        "The scanner's document feeder is empty. Choose the flatbed as its source and scan again."
    )
    DISCONNECTED = QT_TR_NOOP(
        "The connection to the scanner was lost. Check its cable and power, then scan again."
    )
    DENIED = QT_TR_NOOP(
        "You may not use this scanner. Add your account to the scanner group and log in again."
    )
    TOO_LARGE = QT_TR_NOOP("The scan is too large. Lower the resolution or the area and scan again.")
    HUNG = QT_TR_NOOP("The scanner stopped answering. Switch it off and on, then scan again.")
    CRASHED = QT_TR_NOOP("The scanner's driver crashed. Scan again; if it crashes again, update SANE.")
    SHORT = QT_TR_NOOP("The scan ended before the picture was complete. Scan again.")
    CANCELLED = QT_TR_NOOP("The scan was cancelled and nothing was kept. Scan again when ready.")
    BAD_OPTION = QT_TR_NOOP("A scanner setting cannot be used. Change it and scan again.")
    UNUSABLE_MODE = QT_TR_NOOP(
        "This scan mode cannot be used. Choose grey or single-pass colour and scan again."
    )
    REFUSED = QT_TR_NOOP("The scanner refused the scan. Check its settings and scan again.")

    @property
    def text(self) -> str:
        return tr(self.value)


class Remark:
    """A marked sentence from the scanner's process, which has no catalogue. It is worded when shown."""

    def __init__(self, source: str, **values: object) -> None:
        self._source = source
        self._values = values

    def __str__(self) -> str:
        return tr(self._source).format(**self._values)


class ScannerError(Exception):
    """Its text is for the operator: the cause, the next step and any particulars."""

    def __init__(self, fault: Fault, detail: Remark | str = "") -> None:
        super().__init__(fault, detail)
        self.fault = fault
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.fault.text} {self.detail}".rstrip()


@dataclass(frozen=True)
class Device:
    """Remember all four fields: a USB address changes at every replug. A typed name alone also works."""

    name: str  # SANE's address
    vendor: str = ""
    model: str = ""
    network: bool = False  # whether to search the network for it when its address is gone

    @property
    def label(self) -> str:
        return f"{self.vendor} {self.model}".strip() or self.name

    @property
    def driver(self) -> str:
        return self.name.partition(":")[0]

    @property
    def is_camera(self) -> bool:
        return self.driver in _CAMERA_DRIVERS


def scanners_among(devices: Iterable[Device]) -> list[Device]:
    """SANE lists webcams too. One is used only when it is named."""
    return [device for device in devices if not device.is_camera]


def why_no_scanner(devices: Iterable[Device], *, network: bool) -> Fault | None:
    """The advice that goes with a list, if it holds no scanner."""
    if scanners_among(devices):
        return None
    return Fault.NONE_ANYWHERE if network else Fault.NO_SCANNER


@dataclass(frozen=True)
class Limits:
    silence_s: float  # until a driver counts as hung
    wind_down_s: float  # for it to finish once its answer is given or no longer wanted


@dataclass(frozen=True)
class Offer:
    """What a device lets the operator choose. Empty or None where it has no such setting."""

    device: Device  # at its present address
    resolutions_dpi: tuple[int, ...]
    modes: tuple[str, ...]  # in the driver's own spelling
    bed_mm: Area | None
    resolution_dpi: int | None  # what a scan uses unless told otherwise
    mode: str | None


@dataclass(frozen=True)
class Settings:
    """None leaves a setting at its default. `options` win over the fields."""

    resolution_dpi: int | None = None
    mode: str | None = None
    area_mm: Area | None = None
    mirror: bool = False  # for a scanner that delivers left and right swapped
    options: Mapping[str, OptionValue] = field(default_factory=dict)  # by python-sane's names


@dataclass(frozen=True)
class Scan:
    png: bytes = field(repr=False)
    device: Device  # at its present address
    dpi: float | None  # as delivered, not as asked
    notes: tuple[str, ...]  # for the operator: settings that the device changed or lacks


@dataclass(frozen=True)
class RawScan:
    """The driver's bytes and its claims about them, not yet checked against each other."""

    data: bytes = field(repr=False)
    columns: int
    channels: int
    bytes_per_sample: int
    bytes_per_row: int  # with any padding
    promised_rows: int | None
    claimed_dpi: float | None
    size_mm: tuple[float, float] | None
    device: Device
    notes: tuple[Remark, ...]
