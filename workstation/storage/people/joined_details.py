"""What becomes of fields and alerts when two records are joined, and when they are parted again."""

from dataclasses import dataclass, field

from workstation.storage.database import Connection
from workstation.storage.people import alerts, fields


@dataclass(frozen=True)
class Held:
    """One record's, at one time."""

    values: dict[str, str] = field(default_factory=dict)
    alert: str = ""


def held_by(connection: Connection, subject_key: int) -> Held:
    return Held(fields.of_subject(connection, subject_key), alerts.of_subject(connection, subject_key))


def join(connection: Connection, kept_key: int, kept: Held, absorbed: Held) -> list[str]:
    """Returns a line for each value that found no place."""
    fields.put(connection, kept_key, absorbed.values | kept.values)
    alerts.add(connection, kept_key, absorbed.alert)
    differing = {name: it for name, it in absorbed.values.items() if kept.values.get(name, it) != it}
    return [f"{title}: {value}" for title, value in fields.titled(connection, differing).items()]


def part(
    connection: Connection, kept_key: int, absorbed_key: int, kept: Held, absorbed: Held, joined: Held
) -> None:
    """A value that was changed since stays with the kept record. An alert raised since may mean either."""
    now = held_by(connection, kept_key)
    untouched = [name for name, value in now.values.items() if joined.values.get(name) == value]
    fields.put(connection, kept_key, now.values | {name: kept.values.get(name, "") for name in untouched})
    fields.put(connection, absorbed_key, absorbed.values)
    brought = alerts.without(absorbed.alert, kept.alert)
    alerts.put(connection, kept_key, alerts.without(now.alert, brought))
    raised_since = alerts.without(now.alert, joined.alert)
    alerts.put(connection, absorbed_key, alerts.combined(absorbed.alert, raised_since))
