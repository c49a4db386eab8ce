import json

import pytest

from core.classifier.model import (
    MAX_FILE_BYTES,
    SHIPPED_WEIGHTS,
    Model,
    Scorer,
    load_model,
    model_text,
)
from core.surfaces import Surface

SMALL = Model(
    Scorer(-1.0, {"subject": 2.5}),
    {surface: Scorer(0.0, {"price": 0.5}) for surface in Surface},
    frozenset({"abc"}),
)


def small_with(**changes):
    return json.dumps(json.loads(model_text(SMALL)) | changes).encode()


def small_with_weight(weight):
    return small_with(stakes={"bias": 0, "weights": {"subject": weight}})


def test_a_saved_model_loads_unchanged(tmp_path):
    path = tmp_path / "model.json"
    path.write_text(model_text(SMALL))
    assert load_model(path) == (SMALL, None)


def test_the_shipped_weights_pass_the_checks():
    assert load_model(SHIPPED_WEIGHTS) == load_model()


def test_no_trained_file_is_no_problem(tmp_path):
    assert load_model(tmp_path / "model.json") == (load_model()[0], None)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        pytest.param(b"", "not valid JSON", id="empty"),
        pytest.param(model_text(SMALL).encode()[:40], "not valid JSON", id="cut off"),
        pytest.param(b"\x80\x04pickle", "not valid JSON", id="binary"),
        pytest.param(b"[" * 200_000, "not valid JSON", id="deep"),
        pytest.param(b" " * (MAX_FILE_BYTES + 1), "larger than", id="large"),
        pytest.param(b"[]", "shape", id="array"),
        pytest.param(small_with(surfaces={}), "shape", id="no surfaces"),
        pytest.param(small_with(seen=[[]]), "shape", id="bad digest"),
        pytest.param(small_with(stakes={"bias": 0}), "shape", id="no weights"),
        pytest.param(small_with(feature_version=0), "another version", id="version"),
        pytest.param(small_with_weight(float("nan")), "not a number", id="nan"),
        pytest.param(small_with_weight(float("inf")), "not a number", id="infinite"),
        pytest.param(small_with_weight(10**400), "not a number", id="huge"),
        pytest.param(small_with_weight("2"), "not a number", id="text"),
    ],
)
def test_an_invalid_file_gives_the_shipped_model_and_says_why(tmp_path, content, complaint):
    path = tmp_path / "model.json"
    path.write_bytes(content)
    model, problem = load_model(path)
    assert model == load_model()[0]
    assert complaint in problem
    assert "\n" not in problem


def test_an_unreadable_path_is_reported(tmp_path):
    assert "cannot be read" in load_model(tmp_path)[1]
