import pytest
from click.testing import CliRunner

from core.stakes import evaluation
from core.stakes.build import main
from core.stakes.examples import SourcedExample, read_examples
from core.stakes.figures import Figures, tally
from core.stakes.model import load_model


def test_two_builds_write_the_same_valid_model(tmp_path):
    paths = [tmp_path / "first.json", tmp_path / "second.json"]
    for path in paths:
        assert CliRunner().invoke(main, ["--output", str(path)]).exit_code == 0
    assert paths[0].read_bytes() == paths[1].read_bytes()
    assert load_model(paths[0])[1] is None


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
    results = evaluation.cross_validate(odd, read_examples(), evaluation.by_source)
    assert tally(results) == Figures(30, 0, 30, 0, 0, 0)


def test_figures_follow_from_the_counts():
    figures = Figures(20, caught=6, missed=4, false_alarms=2, surfaces_judged=4, surfaces_right=1)
    assert (figures.precision, figures.recall, figures.surface_accuracy) == (0.75, 0.6, 0.25)
    assert figures.f1 == pytest.approx(2 / 3)
