"""The fields for a name, a passphrase and a password."""

from PySide6.QtWidgets import QLabel, QLineEdit

from workstation.support.translation import tr
from workstation.workflows.access.accounts import MOST_NAME_CHARACTERS
from workstation.workflows.access.strength import Secret, weakness


def secret_field(name: str) -> QLineEdit:
    field = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
    name_field(field, name)
    return field


def name_field(field: QLineEdit, name: str) -> None:
    field.setPlaceholderText(name)
    field.setAccessibleName(name)


def operator_field(name: str) -> QLineEdit:
    field = QLineEdit(name, placeholderText=tr("Your name"), maxLength=MOST_NAME_CHARACTERS)
    field.setAccessibleName(tr("Operator"))
    return field


def warn_of_weakness(field: QLineEdit, kind: Secret, note: QLabel) -> None:
    """While it is typed, so that the warning is on show before the choice is made."""
    field.textEdited.connect(lambda typed: note.setText(weakness(typed, kind)))
