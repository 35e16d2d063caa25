"""What can go wrong with a database, in words that name the next step."""


class StorageError(Exception):
    """The database cannot be opened, read or written. Nothing was changed."""


class WrongPassphraseError(StorageError):
    """The one fault worth asking again for."""


class DamagedError(StorageError):
    """The file is plainly not a whole Crease database."""


class InUseError(StorageError):
    """The work needs the file alone, and another program has it open."""
