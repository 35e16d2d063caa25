"""A large database as Crease 0.1 left it, for the window to open."""

import hashlib
from contextlib import closing
from unittest.mock import patch

import real_sets
from simulated import PASSPHRASE

from workstation.storage import schema
from workstation.storage.database import Database

SAMPLES = 10_000
SAMPLES_A_SUBJECT = 2
LARGE_SAMPLES = 800  # more than a run reaches. The others are small pictures, which keep the file small.
RELEASED_TEMPLATE_VERSION = 2
TEMPLATE_BYTES, CODE_BYTES = 6000, 256  # nothing reads a stale one


def database(scratch):
    """Made when first asked for. Opening it changes it, so open a copy."""
    path = scratch / f"released-{SAMPLES}.db"
    if not path.exists():
        draft = path.with_suffix(".draft")
        draft.unlink(missing_ok=True)
        with (
            patch.object(schema, "MIGRATIONS", schema.MIGRATIONS[:1]),
            closing(Database.create(draft, PASSPHRASE)) as released,
            released.writing() as connection,
        ):
            for key, picture in enumerate(_pictures(scratch), 1):
                _add(connection, key, picture)
        draft.rename(path)
    return path


def _pictures(scratch):
    """Real ones, over and over, each made a different file by a number after its end."""
    large, small = ([it.path for it in real_sets.samples(name, scratch)] for name in ("desk", "crowd"))
    for number in range(SAMPLES):
        paths = large if number < LARGE_SAMPLES else small
        yield paths[number % len(paths)].read_bytes() + str(number).encode()


def _add(connection, key, picture):
    subject_key = (key - 1) // SAMPLES_A_SUBJECT + 1
    values = {
        "key": key,
        "subject": subject_key,
        "id": f"{subject_key:05}",
        "picture": picture,
        "digest": hashlib.sha256(picture).digest(),
        "version": RELEASED_TEMPLATE_VERSION,
    }
    for statement in (
        "INSERT OR IGNORE INTO subjects (key, id, folded_id) VALUES (:subject, :id, :id)",
        """INSERT OR IGNORE INTO consents
        VALUES (:subject, :subject, 'Benchmark', 'Operator', '2020-01-01T00:00:00Z')""",
        """INSERT INTO samples (key, subject_key, sha256, file_name, labels, finder, version, status, quality)
        VALUES (:key, :subject, :digest, '', '{}', 'auto', :version, 'ok', 1)""",
        "INSERT INTO originals (sample_key, image) VALUES (:key, :picture)",
        f"INSERT INTO templates VALUES (:key, zeroblob({TEMPLATE_BYTES}))",
        f"INSERT INTO index_entries VALUES (:key, :key, :subject, :version, zeroblob({CODE_BYTES}))",
        """INSERT INTO audit (operator, action, outcome, record_id)
        SELECT 'Operator', 'enroll', '', record_id FROM subjects WHERE key = :subject""",
    ):
        connection.execute(statement, values)
