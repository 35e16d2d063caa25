"""Turns an added method's faults, wrong scores among them, into errors that name it and its package."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import partial
from pkgutil import resolve_name
from typing import Any

import numpy as np

from workstation.detection.geometry import Array
from workstation.matching.methods.interface import Matcher, Method, MethodError
from workstation.support.progress import Progress
from workstation.support.translation import tr

_BLAMED_MEMBERS = ("describe", "explain", "steps", "refusal", "judged", "probe")


@contextmanager
def blaming(name: str, package: str, own_errors: Sequence[BaseException] = ()) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        if isinstance(error, MethodError) or error in own_errors:
            raise
        text = tr("The method {name!r} of {package} failed ({cause}). Mend or uninstall that package.")
        cause = f"{type(error).__name__}: {error}"
        raise MethodError(text.format(name=name, package=package, cause=cause)) from error


def guarded(theirs: type[Method[Any]], name: str, package: str) -> type[Method[Any]]:
    """A subclass, so that it has their parameters. It bears the entry point's name, whatever theirs says."""

    def by_name(method: Method[Any]) -> tuple[Any, ...]:
        """A child process cannot import this class, so it loads the entry point itself."""
        return resolve_name("workstation.matching.methods:method_named"), (name, asdict(method))

    def blamed(member: str) -> Callable[..., Any]:
        def call(method: Method[Any], *arguments: Any, **keywords: Any) -> Any:
            with blaming(name, package):
                return getattr(super(ours, method), member)(*arguments, **keywords)

        return call

    def fit(method: Method[Any], *arguments: Any, **keywords: Any) -> Matcher[Any]:
        return _CheckedMatcher(blamed("fit")(method, *arguments, **keywords), name, package)

    members = {it: blamed(it) for it in _BLAMED_MEMBERS}
    ours: Any = type(theirs.__name__, (theirs,), {**members, "name": name, "fit": fit, "__reduce__": by_name})
    return ours


@dataclass(frozen=True)
class _CheckedMatcher:
    theirs: Matcher[Any]
    name: str
    package: str

    def score(
        self, probes: Sequence[Any], gallery: Sequence[Any], progress: Progress | None = None, /
    ) -> Array:
        if not (len(probes) and len(gallery)):
            return np.zeros((len(probes), len(gallery)), np.float32)
        with self._watching(progress) as report:
            return _checked(self.theirs.score(probes, gallery, report), (len(probes), len(gallery)))

    def score_all_pairs(self, descriptions: Sequence[Any], progress: Progress | None = None, /) -> Array:
        if not len(descriptions):
            return np.zeros((0, 0), np.float32)
        with self._watching(progress) as report:
            scores = np.array(self.theirs.score_all_pairs(descriptions, report), np.float32)
            np.fill_diagonal(scores, 0)  # it means nothing, so it may hold anything
            return _checked(scores, (len(descriptions),) * 2)

    @contextmanager
    def _watching(self, progress: Progress | None) -> Iterator[Progress | None]:
        """A cancellation is raised by `progress`, passes through their code, and is no fault of theirs."""
        own_errors: list[BaseException] = []
        with blaming(self.name, self.package, own_errors):
            yield partial(_noting_errors, progress, own_errors) if progress else None


def _noting_errors(call: Callable[..., object], errors: list[BaseException], *arguments: Any) -> None:
    try:
        call(*arguments)
    except BaseException as error:
        errors.append(error)
        raise


def _checked(given: Array, shape: tuple[int, int]) -> Array:
    scores = np.asarray(given, np.float32)
    if scores.shape != shape:
        raise ValueError(f"its scores have the shape {scores.shape}, not {shape}")
    if not (np.isfinite(scores) & (scores >= 0)).all():
        raise ValueError("its scores must be finite, and 0 or more")
    return scores
