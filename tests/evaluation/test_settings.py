import pytest
from hypothesis import given
from hypothesis import strategies as st

from workstation.evaluation.errors import EvaluationError
from workstation.evaluation.settings import Settings, as_toml, read_settings


@given(st.text(), st.integers(0, 2**32))
def test_written_settings_read_back_the_same(tmp_path_factory, column, seed):
    settings = Settings("photos", methods=("legendre", "pca"), breakdowns=(column,), seed=seed).spelled_out()
    (path := tmp_path_factory.mktemp("settings") / "run.toml").write_text(as_toml(settings), "utf-8")
    assert read_settings(path) == settings
    assert settings.parameters["legendre"]["feature_length"] == 15


def test_paths_are_relative_to_the_file(tmp_path):
    (path := tmp_path / "run.toml").write_text('source = "photos"')
    assert read_settings(path).source == str(tmp_path / "photos")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sede = 1", 'unknown key "sede"'),
        ('seed = "1"', "seed must be a whole number"),
        ("seed = true", "seed must be a whole number"),
        ('methods = "pca"', "methods must be a list"),
        ('methods = ["sift"]', "no method 'sift'"),
        ("methods = []", "No method"),
        ("training_share = nan", "from 0 to 0.9"),
        ('finder = "magic"', "finder must be one of"),
        ("[parameters.legendre]\nlength = 3", "no parameter 'length'"),
        ("[parameters]\nlegendre = 3", "a table for each method"),
        ("[parameters.meanshift]\ncolour_radius = 0", "colour_radius must be a whole number from 1"),
        ("seed = ", "is not TOML"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    (path := tmp_path / "run.toml").write_text(text)
    with pytest.raises(EvaluationError, match=message):
        read_settings(path)
