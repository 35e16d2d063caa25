"""Fields and alerts at a merge of databases. Each function returns where the two desks disagree."""

from dataclasses import replace

from workstation.storage.database import Connection
from workstation.storage.people import alerts, fields, roster, subjects
from workstation.support.translation import tr
from workstation.workflows.desk import Desk
from workstation.workflows.existing_records import existing_subject
from workstation.workflows.subjects.detail_editing import log_edit
from workstation.workflows.subjects.details import stored_details


def bring(desk: Desk, ours: Connection, theirs: Connection, their_key: int, our_key: int) -> list[str]:
    """Their values fill the fields that are empty here, and their alert is added."""
    _add_alert(desk, ours, our_key, alerts.of_subject(theirs, their_key))
    if not (offered := fields.of_subject(theirs, their_key)):
        return []
    _add_columns(ours, [it for it in fields.columns(theirs) if it.name in offered])
    own = fields.of_subject(ours, our_key)
    if offered.keys() - own.keys():
        fields.put(ours, our_key, offered | own)
    differing = {name: it for name, it in offered.items() if own.get(name, it) != it}
    here = existing_subject(ours, our_key)
    conflict = tr('{id} has another "{title}" there.')
    return [conflict.format(id=here.id, title=title) for title in fields.titled(ours, differing)]


def bring_roster_alerts(desk: Desk, ours: Connection, theirs: Connection) -> list[str]:
    """A roster does not cross, so an alert on it goes only to the same id and name here."""
    conflicts = []
    for subject_id, alert in alerts.of_unenrolled(theirs).items():
        here = stored_details(ours, subject_id)
        name = roster.name_of(theirs, subject_id) or ""
        if here is None or (name and here.name.casefold() not in ("", name.casefold())):
            conflict = tr("{id} has an alert on the roster there, and is unknown here or named otherwise.")
            conflicts.append(conflict.format(id=subject_id))
        elif subject := subjects.find(ours, subject_id):
            _add_alert(desk, ours, subject.key, alert)
        else:
            listed = roster.details_of(ours, subject_id)
            roster.put_details(ours, subject_id, replace(listed, alert=alerts.combined(listed.alert, alert)))
    return conflicts


def _add_alert(desk: Desk, ours: Connection, key: int, alert: str) -> None:
    if alert:
        before = existing_subject(ours, key)
        alerts.add(ours, key, alert)
        log_edit(desk, ours, before)


def _add_columns(ours: Connection, offered: list[fields.Column]) -> None:
    titles = {it.name: it.title for it in fields.columns(ours)}
    if new := {it.name: it for it in offered if it.name not in titles}:
        fields.set_columns(ours, titles | {name: it.title for name, it in new.items()})
        for column in fields.columns(ours):
            if column.name in new:
                fields.set_date_order(ours, column, is_month_first=new[column.name].is_month_first)
