"""The choice of a finder: whether it can work, remembering it, and applying it to a stored sample."""

from dataclasses import replace
from typing import TYPE_CHECKING

from workstation.detection.finders import model_files
from workstation.detection.names import FINDER_NAMES, FinderName
from workstation.detection.records import Parameters
from workstation.support.settings import recall_setting, remember_setting
from workstation.support.translation import tr
from workstation.workflows.errors import RefusedError

if TYPE_CHECKING:  # commands with no database must not load SQLCipher
    from workstation.workflows.desk import Desk


def has_model() -> bool:
    return model_files.is_complete(model_files.default_folder())


def check_finder(parameters: Parameters) -> None:
    """Raises RefusedError once, where detection would fail on every image."""
    if parameters.finder != "landmarks":
        return
    try:
        model_files.check_runtime()
        for name in model_files.SHA256:
            model_files.read_checked(parameters.model_folder or model_files.default_folder(), name)
    except model_files.ModelError as error:
        raise RefusedError(
            tr("The landmarks finder cannot work. {cause} Or use the auto finder.").format(cause=error)
        ) from error


def choose_finder(desk: "Desk", finder: FinderName) -> None:
    """For new samples, from now on. Raises RefusedError."""
    parameters = replace(desk.parameters, finder=finder)
    check_finder(parameters)
    desk.parameters = parameters
    remember_setting("finder", finder)


def remembered_finder() -> FinderName:
    """`auto` stands in for a choice that can no longer work."""
    finder = recall_setting("finder")
    return finder if finder in FINDER_NAMES and (finder != "landmarks" or has_model()) else "auto"
