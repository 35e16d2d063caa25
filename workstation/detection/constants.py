"""A record of the constants that a researcher may change, each with its limits and its title."""

from collections.abc import Mapping
from dataclasses import Field, asdict, dataclass, field, fields
from typing import Any, ClassVar, Self, TypeVar

from workstation.support.translation import tr

Number = TypeVar("Number", int, float)


class ConstantError(ValueError):
    """A name or a value that does not exist. The message is for the user."""


def parameter(default: Number, least: Number, most: Number, title: str = "") -> Number:
    """A field that holds a number. Mark its title with `QT_TR_NOOP`."""
    return field(default=default, metadata={"range": (least, most), "title": title})


def choice(default: str, choices: tuple[str, ...], title: str = "") -> str:
    """A field that holds one of a few names."""
    return field(default=default, metadata={"choices": choices, "title": title})


@dataclass(frozen=True)
class Constants:
    """Its fields are made by `parameter` and `choice`. Raises ConstantError."""

    name: ClassVar[str]  # of the finder or the method

    def __post_init__(self) -> None:
        for it in fields(self):
            if fault := _fault(it, getattr(self, it.name)):
                raise ConstantError(f"{self.name}: {fault}")

    @classmethod
    def from_table(cls, table: Mapping[str, Any]) -> Self:
        names = [it.name for it in fields(cls)]
        if unknown := [name for name in table if name not in names]:
            if names:
                text = tr("{method} has no parameter {parameter!r}. It has {names}.")
            else:
                text = tr("{method} has no parameter {parameter!r}. It has none.")
            raise ConstantError(text.format(method=cls.name, parameter=unknown[0], names=", ".join(names)))
        return cls(**table)


def changes(constants: Constants) -> dict[str, Any]:
    """Those that differ from the defaults."""
    defaults = asdict(type(constants)())
    return {name: value for name, value in asdict(constants).items() if value != defaults[name]}


def _fault(constant: Field[Any], value: Any) -> str:
    if choices := constant.metadata.get("choices"):
        text = tr("{parameter} must be one of {choices}.")
        return "" if value in choices else text.format(parameter=constant.name, choices=", ".join(choices))
    least, most = constant.metadata["range"]
    kind = type(constant.default)
    if type(value) in (int, kind) and least <= value <= most:
        return ""
    if kind is int:
        text = tr("{parameter} must be a whole number from {least} to {most}.")
    else:
        text = tr("{parameter} must be a number from {least} to {most}.")
    return text.format(parameter=constant.name, least=least, most=most)
