"""Changing a person's alert, a field or a whole column. Each is one transaction, and raises RefusedError."""

from dataclasses import replace

from workstation.storage import audit_changes
from workstation.storage.database import Connection
from workstation.storage.people import alerts, fields, roster, subjects
from workstation.storage.people.fields import Column
from workstation.storage.records import Subject
from workstation.support.translation import tr
from workstation.workflows import audit
from workstation.workflows.access.roles import Duty, require
from workstation.workflows.audit import Change
from workstation.workflows.desk import Desk
from workstation.workflows.errors import RefusedError
from workstation.workflows.existing_records import existing_subject
from workstation.workflows.imports.tables import column_key
from workstation.workflows.typed_text import clean_alert, clean_field, clean_text


def changes_between(before: Subject, after: Subject) -> list[Change]:
    """For the log."""
    own = [Change(it, getattr(before, it), getattr(after, it)) for it in ("id", "name", "notes", "alert")]
    old = dict(before.fields)
    new = dict(after.fields)
    of_columns = [Change(it, old.get(it, ""), new.get(it, ""), is_column=True) for it in old | new]
    return [it for it in own + of_columns if it.before != it.after]


def log_edit(desk: Desk, connection: Connection, before: Subject) -> Subject:
    """Returns the subject as it is now. If nothing has changed, nothing is logged."""
    after = existing_subject(connection, before.key)
    if changes := changes_between(before, after):
        audit.record(desk, connection, "edit", before.key, changes=changes)
    return after


def set_alert(desk: Desk, subject_key: int, text: str) -> None:
    """An empty text lifts it."""
    alert = clean_alert(text)
    with desk.database.writing() as connection:
        _set_alert(desk, connection, existing_subject(connection, subject_key), alert)


def set_alert_by_id(desk: Desk, subject_id: str, text: str) -> None:
    """Also for somebody who is only on the roster."""
    alert = clean_alert(text)
    subject_id = clean_text(subject_id)
    with desk.database.writing() as connection:
        if subject := subjects.find(connection, subject_id):
            _set_alert(desk, connection, subject, alert)
        elif roster.name_of(connection, subject_id) is None:
            raise nobody_has(subject_id)
        elif (listed := roster.details_of(connection, subject_id)).alert != alert:
            roster.put_details(connection, subject_id, replace(listed, alert=alert))
            audit.record(desk, connection, "edit", changes=[Change("alert", listed.alert, alert)])


def nobody_has(subject_id: str) -> RefusedError:
    text = tr("Nobody with the id {id} is enrolled or on the roster. Check the id.")
    return RefusedError(text.format(id=subject_id))


def _set_alert(desk: Desk, connection: Connection, subject: Subject, alert: str) -> None:
    alerts.put(connection, subject.key, alert)
    listed = roster.details_of(connection, subject.id)
    lifted = alerts.without(subject.alert, alert)
    roster.put_details(connection, subject.id, replace(listed, alert=alerts.without(listed.alert, lifted)))
    log_edit(desk, connection, subject)


def set_value(desk: Desk, subject_key: int, title: str, text: str) -> None:
    """Of one field."""
    value = clean_field(text)
    with desk.database.writing() as connection:
        subject = existing_subject(connection, subject_key)
        column = _column(connection, title)
        fields.put(connection, subject_key, fields.of_subject(connection, subject_key) | {column.name: value})
        log_edit(desk, connection, subject)


def remove_column(desk: Desk, title: str) -> None:
    """From every record, and from the roster."""
    require(desk, Duty.ERASE)
    with desk.database.writing() as connection:
        column = _column(connection, title)
        fields.remove_column(connection, column)
        roster.remove_column(connection, column.name)
        audit_changes.forget_column(connection, column.title)
        audit.record(desk, connection, "edit", changes=[Change(column.title, "", "", is_column=True)])


def _column(connection: Connection, title: str) -> Column:
    for column in fields.columns(connection):
        if column.name == column_key(title):
            return column
    raise RefusedError(tr('No field is named "{title}". Check the name.').format(title=title))
