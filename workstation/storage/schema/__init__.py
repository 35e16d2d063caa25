"""The tables, as the steps that lead from an empty file to today's format.

To add a step:
1. Write its `STATEMENTS` in a new module, and append them to `MIGRATIONS`. Never change a released step.
2. Let rows that refer to a subject or a sample go `ON DELETE CASCADE`, so that erasure reaches them.
   If they should cross to another desk, copy them in `storage/people/transfer.py`.
3. Run `tests/workflows/maintenance/test_format_1.py`, which opens a frozen database of version 0.1.
4. Update the format in docs/privacy.md, and the upgrade steps in CHANGELOG.md.

The accesses `as_stored` and `alone` do not migrate, so their queries must hold for every format.
"""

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
