"""Every notebook runs from top to bottom. With RUMMISIM_SMALL=1, its setup picks small sizes."""

import shutil
import sys
from pathlib import Path

import nbformat
import pytest
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient

ROOT = Path(__file__).parents[2]
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def test_the_notebooks_are_found():
    assert ROOT / "notebooks" / "00-tour.ipynb" in NOTEBOOKS


@each_notebook
def test_the_committed_copy_was_run_in_order_without_errors(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    kinds = {output.output_type for cell in cells for output in cell.outputs}
    assert kinds and "error" not in kinds
    assert any("RUMMISIM_SMALL" in cell.source for cell in cells)


@each_notebook
def test_it_runs_at_a_small_size(path, tmp_path, monkeypatch):
    for folder in ("notebooks", "data"):
        if (ROOT / folder).exists():
            shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.setenv("RUMMISIM_SMALL", "1")
    # With no folders to search, the kernel is this Python rather than one the user registered.
    specs = KernelSpecManager(kernel_dirs=[])
    kernel = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=specs, ip="127.0.0.1")
    assert kernel.kernel_spec.argv[0] == sys.executable
    client = NotebookClient(nbformat.read(path, as_version=4), km=kernel, timeout=600)
    client.execute(cwd=str(tmp_path / "notebooks"), cleanup_kc=True)
