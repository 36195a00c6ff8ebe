"""Every notebook runs from its cache without playing, and its prose agrees with its results."""

import shutil

import nbformat
import pytest
from nbclient.exceptions import CellExecutionError

from tests.studies.rebuild import CLAIMS, NOTEBOOKS, ROOT, findings, rebuild, run, stray_output

MAX_CACHE_BYTES = 1_000_000  # for each notebook, since the wheel ships them
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def test_notebooks_and_claims_go_in_pairs():
    assert ROOT / "notebooks" / "00-tour.ipynb" in NOTEBOOKS
    assert {path.stem for path in CLAIMS.glob("*.py")} == {path.stem for path in NOTEBOOKS}


def test_each_finding_of_the_readme_is_held_with_a_notebook():
    links = [f"(notebooks/{path.name})" for path in NOTEBOOKS]
    assert {sum(link in text for link in links) for text in findings()} == {1}


def test_the_caches_are_small():
    for folder in (ROOT / "data").glob("*/"):
        assert sum(path.stat().st_size for path in folder.iterdir()) < MAX_CACHE_BYTES, folder


@each_notebook
def test_the_committed_copy_was_run_in_order_without_errors(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    kinds = {output.output_type for cell in cells for output in cell.outputs}
    assert kinds and "error" not in kinds
    assert stray_output(notebook) == []


@pytest.mark.slow
@each_notebook
def test_it_runs_from_its_cache_and_its_prose_holds(path):
    outcome = run(path, strict=True)
    assert outcome.problems == [], (
        f"mend them, and run: python -m tests.studies.rebuild {path.stem}"
    )
    assert outcome.unused == []


@pytest.mark.slow
def test_a_changed_experiment_fails_until_it_is_rebuilt_and_its_prose_mended(tmp_path):
    def write(faces):
        code = "import rummisim as rs\nrs.cache('data')\n"
        code += f"chance = rs.cached(lambda faces: 1 / faces)({faces})"
        cells = [nbformat.v4.new_markdown_cell("It is 25%."), nbformat.v4.new_code_cell(code)]
        nbformat.write(nbformat.v4.new_notebook(cells=cells), path)

    path = tmp_path / "die.ipynb"
    (tmp_path / "die.py").write_text("says('is 25%', chance)")
    shutil.copytree(ROOT / "tests" / "fixtures" / "cache-1", tmp_path / "data")  # to be pruned
    write(5)
    with pytest.raises(CellExecutionError, match="not in the cache"):
        run(path, strict=True, claims=tmp_path)
    assert rebuild(path, tmp_path) == ['Line 1: "is 25%" says 25, but the result is 0.2']
    assert len(list((tmp_path / "data").iterdir())) == 1
