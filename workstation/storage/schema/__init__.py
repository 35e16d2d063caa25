"""The tables, as the steps that lead from an empty file to today's format."""

from workstation.storage.schema import (
    accounts,
    audit_search,
    check_ins,
    consent_wording,
    format_1,
    format_2_records,
    format_2_samples,
    format_3_unassigned,
    record_details,
    subject_tallies,
)

APPLICATION_ID = int.from_bytes(b"CRSE")

# A file of format n has had the first n steps. To change the format, append one.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    format_1.STATEMENTS,
    format_2_samples.STATEMENTS + format_2_records.STATEMENTS,
    format_3_unassigned.STATEMENTS,
    audit_search.STATEMENTS,
    check_ins.STATEMENTS,
    record_details.STATEMENTS,
    accounts.STATEMENTS,
    subject_tallies.STATEMENTS,
    consent_wording.STATEMENTS,
)
