import pytest

from sentiflow.errors import SentiflowError
from sentiflow.params import TEMPLATE, load_params, update_params


@pytest.fixture
def path(tmp_path):
    (tmp_path / "params.yaml").write_bytes(TEMPLATE.read_bytes())
    return tmp_path / "params.yaml"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"candidates.nb.smothing": 1}, "candidates.nb.smothing is not a setting"),
        ({"candidates.nb.smoothing": "a lot"}, "candidates.nb.smoothing: .* not 'a lot'"),
        ({"candidates.nb.grid": {"smoothing": [1, -1]}}, "greater than 0, not -1"),
        ({"candidates.nb.family": "magic"}, "no model family named 'magic'"),
        ({"models": ["nb", "svm"]}, "no candidate is named 'svm'"),
        ({"split.test": 0.7}, "leave at least 0.2 for training"),
        ({"selection.metric": "mae"}, "--stars ratings"),
    ],
)
def test_a_bad_setting_is_named_and_not_written(path, changes, message):
    with pytest.raises(SentiflowError, match=message):
        update_params(path, changes)
    assert path.read_bytes() == TEMPLATE.read_bytes()


@pytest.mark.parametrize("name", ["review: text", "no", "2024", "评论 #1"])
def test_an_update_keeps_comments_and_any_column_name(path, name):
    update_params(path, {"models": ["nb"], "columns.text": name, "split.group": "product"})
    assert load_params(path).columns.text == name
    assert "models: [nb]\n" in path.read_text()
    assert "whose rows stay on one side" in path.read_text()


def test_broken_yaml_names_the_line(path):
    path.write_text("format: 1\nmodels: [nb\n")
    with pytest.raises(SentiflowError, match="line 2"):
        load_params(path)


@pytest.mark.parametrize("written", ["[] #", "# in a block\n  - 0001-a #"])
def test_a_list_can_be_filled_and_emptied_however_it_was_written(tmp_path, written):
    path = tmp_path / "params.yaml"
    path.write_text(TEMPLATE.read_text().replace("excluded: [] #", f"excluded: {written}"))
    for names in (["0002-b", "a, b: #c"], [], ["x"]):
        update_params(path, {"data.excluded": names, "report.slice_by": names})
        assert load_params(path).data.excluded == load_params(path).report.slice_by == names
    assert "# Where `sentiflow schedule` looks for new files.\ninbox:" in path.read_text()
