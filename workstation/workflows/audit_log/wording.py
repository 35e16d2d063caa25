"""The audit log's codes in words, for the window, the command and the export."""

from collections.abc import Iterable, Iterator

from workstation.storage.audit import AuditAction, AuditEntry, AuditOutcome, Mention
from workstation.storage.audit_changes import Change, Value
from workstation.storage.audit_search import SHOWN_RECORD_CHARS
from workstation.support.translation import tr
from workstation.workflows.recognition.risk import one_in
from workstation.workflows.subjects.titles import named


def kind_titles() -> dict[AuditAction, str]:
    return {
        "enroll": tr("Enrollment"),
        "search": tr("Search"),
        "verify": tr("Verification"),
        "decision": tr("Operator’s decision"),
        "edit": tr("Record edited"),
        "move": tr("Sample moved"),
        "merge_records": tr("Records merged"),
        "delete_sample": tr("Sample deleted on the spot"),
        "routine": tr("Hands and samples set"),
        "undo_merge": tr("Merge undone"),
        "roster": tr("Roster imported"),
        "admit": tr("Admitted by other proof"),
        "turn_away": tr("Refused entry"),
        "check_in_retention": tr("Check-ins’ retention set"),
        "erase": tr("Erasure"),
        "export": tr("Export"),
        "backup": tr("Backup"),
        "restore": tr("Restore"),
        "merge_database": tr("Database merged"),
        "passphrase": tr("Passphrase changed"),
        "retention": tr("Retention period set"),
        "risk": tr("Risk changed"),
        "failed_unlock": tr("Failed unlock"),
        "handover": tr("Handover"),
        "failed_sign_in": tr("Wrong password"),
        "account": tr("Account changed"),
        "password": tr("Password changed"),
        "accounts_off": tr("Accounts switched off"),
        "correction": tr("Sample corrected"),
        "abandoned": tr("Enrollment abandoned"),
        "vouch": tr("Other hand confirmed"),
        "accept": tr("Sample accepted"),
        "reject": tr("Sample rejected"),
    }


def outcome_titles() -> dict[AuditOutcome, str]:
    return {
        "": "",
        "match": tr("Match"),
        "review": tr("Not sure"),
        "no_match": tr("No match"),
        "unusable": tr("Not usable"),
        "same": tr("Same person"),
        "different": tr("Different people"),
        "refused": tr("Refused"),
        "alert": tr("Alert"),
        "someone_else": tr("Someone else’s hand"),
    }


def _field_titles() -> dict[str, str]:
    return {
        "id": tr("Id"),
        "name": tr("Name"),
        "notes": tr("Notes"),
        "people": tr("People on the roster"),
        "alert": tr("Alert"),
        "consent": tr("Consent"),
        "risk": tr("Risk"),
        "risk_of_call": tr("Risk for one call"),
        "retention": tr("Days kept"),
        "check_in_retention": tr("Days kept"),
        "account": tr("Account"),
        "role": tr("Role"),
        "exported": tr("Contents"),
        "hands_per_visit": tr("Hands a visit"),
        "samples_per_hand": tr("Samples a hand"),
    }


def rows(entries: Iterable[AuditEntry]) -> Iterator[tuple[str, ...]]:
    """Time, operator, kind, outcome, subject, other subject and changes."""
    kinds = kind_titles()
    outcomes = outcome_titles()
    for entry in entries:
        yield (
            f"{entry.local_time:%Y-%m-%d %H:%M:%S}",
            entry.operator,
            kinds.get(entry.action, entry.action),  # a later version may have written it
            outcomes.get(entry.outcome, entry.outcome),
            _person(entry.subject),
            _person(entry.other),
            changes_text(entry.changes),
        )


def _person(mention: Mention | None) -> str:
    if mention is None:
        return ""
    record = mention.record_id[:SHOWN_RECORD_CHARS]
    if mention.subject_id is None:
        return tr("Erased (record {id})").format(id=record) if record else tr("Not enrolled; no longer kept")
    then = named(mention.subject_id or tr("Record {id}").format(id=record), mention.name)
    return tr("{then} (now {now})").format(then=then, now=named(*mention.now)) if mention.now else then


def changes_text(changes: Iterable[Change]) -> str:
    return "; ".join(map(_change_text, changes))


def _change_text(change: Change) -> str:
    title = change.field if change.is_column else _field_titles().get(change.field, change.field)
    if change.is_withheld:
        return tr("{field}: changed (text not kept)").format(field=title)
    before = _value_text(change, change.before)
    after = _value_text(change, change.after)
    return f"{title}: {after}" if change.before == change.after else f"{title}: {before} → {after}"


def _value_text(change: Change, value: Value) -> str:
    code = None if change.is_column else change.field
    if value is None or value == "":
        return tr("no limit") if code in ("retention", "check_in_retention") else tr("none")
    if code in ("risk", "risk_of_call") and isinstance(value, float):
        return tr("1 in {count}").format(count=one_in(value))
    if code in ("role", "exported"):
        return _coded_values().get(str(value), str(value))
    return f"“{value}”".replace("\n", " / ") if isinstance(value, str) else f"{value:,}"


def _coded_values() -> dict[str, str]:
    return {
        "operator": tr("operator"),
        "supervisor": tr("supervisor"),
        "export": tr("records and pictures"),
        "annotations": tr("geometry and ROIs"),
        "evaluation": tr("an evaluation"),
        "check_ins": tr("a list of check-ins"),
        "log": tr("the audit log"),
    }
