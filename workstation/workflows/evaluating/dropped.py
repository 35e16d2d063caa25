"""What a file or a folder is to an evaluation."""

from pathlib import Path
from typing import Literal

from workstation.evaluation.saved_runs import is_saved_run
from workstation.workflows.evaluating.score_files import holds_scores

DroppedKind = Literal["settings", "scores", "run", "samples"]


def kind_of(path: Path) -> DroppedKind:
    """Blocks."""
    if path.is_dir():
        return "run" if is_saved_run(path) else "samples"
    if path.suffix.lower() == ".toml":
        return "settings"
    return "scores" if holds_scores(path) else "samples"
