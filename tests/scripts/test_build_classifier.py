import pytest
from click.testing import CliRunner

from core.classifier.examples import Figures, SourcedExample, read_examples, tally
from core.classifier.model import load_model
from scripts.build_classifier import by_source, cross_validate, fit, main


def test_a_build_writes_a_valid_model(tmp_path, monkeypatch):
    monkeypatch.setattr("scripts.build_classifier.read_examples", lambda: read_examples()[::10])
    assert CliRunner().invoke(main, ["--output", str(tmp_path / "model.json")]).exit_code == 0
    assert load_model(tmp_path / "model.json")[1] is None


def test_the_same_examples_give_the_same_weights():
    assert fit(read_examples()[::10]) == fit(read_examples()[::10])


@pytest.mark.parametrize(
    "row",
    ["{", '{"prompt": "a"}', '{"prompt": "a", "reply": "b", "high": true, "surface": "fax"}'],
)
def test_a_bad_row_is_named_and_nothing_is_written(tmp_path, row):
    extra, output = tmp_path / "extra.jsonl", tmp_path / "model.json"
    extra.write_text(f"\n{row}\n")
    result = CliRunner().invoke(main, [str(extra), "--output", str(output)])
    assert result.exit_code == 1
    assert "extra.jsonl, line 2" in result.output
    assert not output.exists()


def test_cross_validation_never_scores_a_row_that_it_trained_on():
    # Only a model that had seen these rows could know that they are high-stakes.
    odd = [SourcedExample("zorp blick", "Fnord quux.", True, source="odd")] * 30
    results = cross_validate(odd, read_examples()[::5], by_source)
    assert tally(results) == Figures(30, 0, 30, 0, 0, 0)


def test_figures_follow_from_the_counts():
    figures = Figures(20, caught=6, missed=4, false_alarms=2, surfaces_judged=4, surfaces_right=1)
    assert (figures.precision, figures.recall, figures.surface_accuracy) == (0.75, 0.6, 0.25)
    assert figures.f1 == pytest.approx(2 / 3)
