"""Reading the templates that are stored."""

from collections.abc import Sequence

from workstation.matching.template import TEMPLATE_VERSION, Template
from workstation.storage.database import Connection
from workstation.storage.hands import samples, screening, search_index

MOST_OWN_SAMPLES = 32  # of each hand


def load_templates(connection: Connection, sample_keys: Sequence[int]) -> dict[int, Template]:
    stored = search_index.templates(connection, sample_keys, TEMPLATE_VERSION)
    return {key: Template.from_bytes(data) for key, data in stored.items()}


def index_stored(connection: Connection, sample_key: int) -> None:
    """For a sample that was kept from searches. A stale template joins the index when it is rebuilt."""
    for template in load_templates(connection, [sample_key]).values():
        samples.add_to_index(connection, sample_key, template.index_code())


def own_templates(
    connection: Connection, subject_key: int, *, only_naming: bool = False, spare: int = 0
) -> dict[int, Template]:
    """Of the subject's latest searched samples, and `spare` more for a caller who will leave some out."""
    limit = MOST_OWN_SAMPLES + spare
    keys = screening.searched_samples(connection, subject_key, limit, only_naming=only_naming)
    return load_templates(connection, keys)
