"""The titles that tables, charts and the window share. Files for programs keep the untranslated names."""

from typing import Literal, Protocol

from workstation.support.translation import tr

Varied = Literal["feature_length", "moment_order"]  # in Luo and Lin's experiments


class NamedSystem(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def version(self) -> str: ...


def system_title(system: NamedSystem) -> str:
    """A system's name has its version after the method's only if the run has two."""
    method = system.name.removesuffix(f", {system.version}")
    if method == system.name:
        return method
    titles = {"automatic": tr("{method}, automatic"), "corrected": tr("{method}, corrected")}
    return titles[system.version].format(method=method)


def varied_title(varied: Varied) -> str:
    return {"feature_length": tr("Feature length"), "moment_order": tr("Moment order")}[varied]


def luo_lin_title(varied: Varied) -> str:
    return {
        "feature_length": tr("Luo and Lin: rank-1 by feature length"),
        "moment_order": tr("Luo and Lin: rank-1 by moment order"),
    }[varied]


def enrolled_title(samples: int) -> str:
    return tr("%n enrolled", "", samples)
