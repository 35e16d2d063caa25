"""The constants that a researcher has changed. Only the study view and evaluations read them."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from workstation.detection.constants import ConstantError, Constants, changes
from workstation.detection.records import FINDER_CONSTANTS
from workstation.matching.methods import method_named
from workstation.support.settings import recall_setting, remember_setting

_SETTING = "studied_constants"
Table = dict[str, Any]


def constants_named(name: str, table: Mapping[str, Any] | None = None) -> Constants:
    """Of a finder or a method. Raises ConstantError."""
    if name in FINDER_CONSTANTS:
        return FINDER_CONSTANTS[name].from_table(table or {})
    return method_named(name, table)


def studied_constants() -> dict[str, Table]:
    """By finder or method, those that differ from the defaults. A table that no longer fits is left out."""
    stored = recall_setting(_SETTING)
    tables = {}
    for name, table in stored.items() if isinstance(stored, dict) else ():
        with suppress(ConstantError, TypeError):
            tables[name] = changes(constants_named(name, table))
    return {name: table for name, table in tables.items() if table}


def remember_studied(constants: Constants) -> None:
    remember_setting(_SETTING, studied_constants() | {constants.name: changes(constants)})
