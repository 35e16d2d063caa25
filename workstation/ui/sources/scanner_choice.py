"""The chosen scanner and its settings, remembered between starts."""

from dataclasses import asdict, dataclass

from workstation.capture.scanner.records import Device, Settings
from workstation.support.settings import recall_setting, remember_setting
from workstation.support.translation import tr


@dataclass(frozen=True)
class ScannerChoice:
    device: Device
    settings: Settings

    def remember(self) -> None:
        remember_setting("scanner", asdict(self))

    @classmethod
    def recall(cls) -> "ScannerChoice | None":
        stored = recall_setting("scanner")
        try:
            area_mm = stored["settings"]["area_mm"]
            settings = Settings(**stored["settings"] | {"area_mm": area_mm and tuple(area_mm)})
            return cls(Device(**stored["device"]), settings)
        except (KeyError, TypeError):
            return None


def parse_options(text: str) -> dict[str, str]:
    """One name=value a line. Raises ValueError."""
    options = {}
    for line in filter(str.strip, text.splitlines()):
        name, equals, value = line.partition("=")
        if not equals or not name.strip():
            raise ValueError(
                tr("Write each option as name=value, not as “{line}”.").format(line=line.strip())
            )
        options[name.strip()] = value.strip()
    return options
