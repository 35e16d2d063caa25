"""An evaluation that was saved earlier, read back from its figures."""

import json
import math
from dataclasses import is_dataclass
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from workstation.evaluation.comparison import Run
from workstation.evaluation.errors import EvaluationError
from workstation.evaluation.measures.figures import FALSE_MATCH_RATES, SystemFigures
from workstation.evaluation.reporting.file_names import FIGURES, SETTINGS
from workstation.support.translation import tr

_MOST_MEGABYTES = 500
_types_of = cache(get_type_hints)


def is_saved_run(folder: Path) -> bool:
    return all((folder / name).is_file() for name in (FIGURES, SETTINGS))


def read_run(place: Path) -> Run:
    """`place` is an evaluation's folder, or a file in it. Raises EvaluationError."""
    folder = place.parent if place.is_file() else place
    path = folder / FIGURES
    try:
        if path.stat().st_size > _MOST_MEGABYTES * 10**6:
            raise ValueError(path)
        saved = json.loads(path.read_bytes())
        if not all("samples" in it for it in saved["systems"]):
            text = tr("{folder} is of a version that kept no figures by sample. Repeat it from its {file}.")
            raise EvaluationError(text.format(folder=folder, file=SETTINGS))
        systems = _rebuilt(list[SystemFigures], saved["systems"])
        if not systems or any(tuple(it.verification.missed_at) != FALSE_MATCH_RATES for it in systems):
            raise ValueError(path)
        return Run(systems, dict(saved["settings"]), dict(saved["versions"]))
    except OSError as error:
        text = tr("Cannot read {path}: {cause}. Choose the folder of a saved evaluation.")
        raise EvaluationError(text.format(path=path, cause=error.strerror)) from error
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        text = tr("{path} is damaged, or no evaluation wrote it. Choose the folder of a saved evaluation.")
        raise EvaluationError(text.format(path=path)) from error


def _rebuilt(kind: Any, value: Any) -> Any:
    """The inverse of `asdict` and JSON, for the records of figures.py."""
    origin = get_origin(kind)
    parts = get_args(kind)
    if is_dataclass(kind) and isinstance(kind, type):
        return kind(**{name: _rebuilt(it, value[name]) for name, it in _types_of(kind).items()})
    if origin is UnionType:
        return None if value is None else _rebuilt(parts[0], value)
    if origin is list:
        return [_rebuilt(parts[0], it) for it in value]
    if origin is tuple:
        return tuple(_rebuilt(*it) for it in zip(parts, value, strict=True))
    if origin is dict:
        return {parts[0](key): _rebuilt(parts[1], it) for key, it in value.items()}
    is_number = type(value) in (int, float) and math.isfinite(value)
    if not (is_number if kind is float else type(value) is kind):
        raise TypeError(kind)
    return value
