"""How a person is referred to in one line."""


def named(subject_id: str, name: str) -> str:
    return f"{subject_id} · {name}" if name else subject_id
