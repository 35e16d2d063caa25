"""Everything that decides an evaluation's figures, and its TOML form."""

import json
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from workstation.detection.constants import ConstantError, Constants, changes
from workstation.detection.names import FINDER_NAMES, FinderName
from workstation.detection.records import FINDER_CONSTANTS, Parameters
from workstation.evaluation.errors import EvaluationError
from workstation.matching.methods import DEFAULT_METHOD, METHOD_NAMES, Method, MethodError, method_named
from workstation.support.translation import QT_TR_NOOP, tr

_RANGES = {
    "samples_enrolled": (1, 100),
    "training_share": (0, 0.9),
    "seed": (0, 2**32),
    "resamples": (0, 10_000),
    "most_different_pairs": (100, 5_000_000),
    "most_gallery_hands": (2, 2_000),
    "most_probes": (10, 10_000),
}
_CHOICES = {"finder": FINDER_NAMES, "gallery": ("first", "random")}
_WRONG_KIND = {
    str: QT_TR_NOOP("{key} must be text in quotes."),
    bool: QT_TR_NOOP("{key} must be true or false."),
    int: QT_TR_NOOP("{key} must be a whole number."),
    float: QT_TR_NOOP("{key} must be a number."),
    tuple: QT_TR_NOOP("{key} must be a list of names."),
    dict: QT_TR_NOOP("{key} must be a table for each method or finder."),
}


@dataclass(frozen=True)
class Settings:
    """Raises EvaluationError for a value that makes no sense. docs/evaluation.md explains each."""

    source: str = ""  # a labels file or a folder
    database: str = ""
    subject_from: str = ""  # by default as for an import
    subject_column: str = ""
    finder: FinderName = "auto"
    methods: tuple[str, ...] = (DEFAULT_METHOD,)
    scores: tuple[str, ...] = ()  # files from other programs
    papers: bool = False
    breakdowns: tuple[str, ...] = ()  # by default every column with a few values
    visit_column: str = "visit"
    split_column: str = ""
    gallery: str = "first"
    samples_enrolled: int = 1
    training_share: float = 0.0
    seed: int = 0
    resamples: int = 200
    most_different_pairs: int = 500_000
    most_gallery_hands: int = 300
    most_probes: int = 1_000
    pictures: bool = False
    parameters: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for it in fields(self):
            _check(it.name, getattr(self, it.name), dict if it.name == "parameters" else type(it.default))
        if not (self.methods or self.scores):
            text = tr("No method is chosen. Choose from {names}.")
            raise EvaluationError(text.format(names=", ".join(METHOD_NAMES)))
        if self.source and self.database:
            raise EvaluationError(tr("Both images and a database are named. Evaluate one at a time."))
        if self.split_column and self.training_share:
            raise EvaluationError(tr("Both a split column and a training share are given. Keep one."))
        for name in self.methods:
            self.method(name)
        for name in self.parameters:
            self.constants(name)

    def method(self, name: str) -> Method[Any]:
        try:
            return method_named(name, self.parameters.get(name))
        except MethodError as error:
            raise EvaluationError(str(error)) from error

    def constants(self, name: str) -> Constants:
        """Of a finder or a method."""
        if name not in FINDER_CONSTANTS:
            return self.method(name)
        try:
            return FINDER_CONSTANTS[name].from_table(self.parameters.get(name, {}))
        except ConstantError as error:
            raise EvaluationError(str(error)) from error

    def applied_to(self, parameters: Parameters) -> Parameters:
        """With the finders' constants."""
        constants: dict[str, Any] = {name: self.constants(name) for name in FINDER_CONSTANTS}
        return replace(parameters, **constants)

    def changed_constants(self) -> dict[str, dict[str, Any]]:
        """By finder or method, those that are not the defaults."""
        tables = {name: changes(self.constants(name)) for name in self.parameters}
        return {name: table for name, table in tables.items() if table}

    def may_use(self, name: str) -> bool:
        """Of a finder or a method. In a database, each sample may have a finder of its own."""
        if name in FINDER_CONSTANTS:
            return name == self.finder or bool(self.database and self.finder == "auto")
        return name in self.methods or (self.papers and name in METHOD_NAMES)

    def spelled_out(self) -> "Settings":
        """With absolute paths and every parameter in use, so that other defaults repeat the run too."""
        used = [*FINDER_CONSTANTS, *(METHOD_NAMES if self.papers else ()), *self.methods]
        return replace(
            self,
            source=self.source and str(Path(self.source).absolute()),
            database=self.database and str(Path(self.database).absolute()),
            methods=tuple(dict.fromkeys(self.methods)),
            scores=tuple(dict.fromkeys(str(Path(it).absolute()) for it in self.scores)),
            parameters={name: table for name in used if (table := asdict(self.constants(name)))},
        )


def _check(name: str, value: Any, kind: type) -> None:
    fits = type(value) is kind or (kind is float and type(value) is int)
    if fits and kind is tuple:
        fits = all(isinstance(it, str) for it in value)
    if fits and kind is dict:
        fits = all(isinstance(it, dict) for it in value.values())
    if not fits:
        raise EvaluationError(tr(_WRONG_KIND[kind]).format(key=name))
    if name in _RANGES:
        least, most = _RANGES[name]
        if not least <= value <= most:
            text = tr("{key} must be from {least:,} to {most:,}.")
            raise EvaluationError(text.format(key=name, least=least, most=most))
    if name in _CHOICES and value not in _CHOICES[name]:
        text = tr("{key} must be one of {choices}.")
        raise EvaluationError(text.format(key=name, choices=", ".join(_CHOICES[name])))


def read_settings(path: Path) -> Settings:
    """Paths in the file are relative to it. Raises EvaluationError."""
    try:
        table = tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        text = tr("Cannot read {path}: {cause}. Check its name.")
        raise EvaluationError(text.format(path=path, cause=error.strerror)) from error
    except ValueError as error:
        text = tr("{path} is not TOML in UTF-8: {cause}. Mend it.")
        raise EvaluationError(text.format(path=path, cause=error)) from error
    known = [it.name for it in fields(Settings)]
    if unknown := [key for key in table if key not in known]:
        text = tr('{path} has the unknown key "{key}". The keys are {keys}.')
        raise EvaluationError(text.format(path=path, key=unknown[0], keys=", ".join(known)))
    values: dict[str, Any] = {key: tuple(it) if isinstance(it, list) else it for key, it in table.items()}
    if values.get("scores"):
        values.setdefault("methods", ())
    try:
        settings = Settings(**values)
    except EvaluationError as error:
        raise EvaluationError(f"{path}: {error}") from error
    source, database = (it and str(path.parent / it) for it in (settings.source, settings.database))
    scores = tuple(str(path.parent / it) for it in settings.scores)
    return replace(settings, source=source, database=database, scores=scores)


def as_toml(settings: Settings) -> str:
    def lines(table: Mapping[str, object]) -> str:
        """JSON's strings, numbers and lists are TOML's too."""
        text = "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in table.items())
        return text.replace("\x7f", "\\u007f")  # which only TOML forbids

    values = asdict(settings)
    tables = [f"[parameters.{name}]\n{lines(table)}" for name, table in values.pop("parameters").items()]
    return "\n".join([lines(values), *tables])
