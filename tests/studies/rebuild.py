"""Rebuild notebooks: play what their caches lack, save the outputs, prune, and check the prose.

python -m tests.studies.rebuild joker      every notebook with that in its name; by default all
"""

import argparse
import json
import os
import re
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import nbformat
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from rummisim._base import cache_hook
from rummisim._base.files import write_whole
from tests.studies import prose

ROOT = Path(__file__).parents[2]
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
CLAIMS = Path(__file__).with_name("claims")

_LAST_CELL = """
__import__("sys").path.append({root!r})
__import__("importlib").import_module("tests.studies.rebuild").conclude(globals(), *{arguments!r})
"""
_VERDICT = "verdict: "


@dataclass
class Outcome:
    notebook: nbformat.NotebookNode
    problems: list[str]
    played: int
    unused: list[str]
    seconds: float


def findings() -> list[str]:
    """Return the README's findings. Each is checked with the notebook that it links to."""
    section = (ROOT / "README.md").read_text("utf-8").partition("## The main findings")[2]
    return re.findall(r"^- (.*(?:\n  .*)*)", section.partition("\n## ")[0], re.MULTILINE)


def run(path: Path, *, strict: bool, claims: Path = CLAIMS) -> Outcome:
    """Execute a notebook, and then its claims in the same kernel. No file of its own changes."""
    notebook, start = nbformat.read(path, as_version=4), time.perf_counter()
    quoted = [text for text in findings() if f"(notebooks/{path.name})" in text]
    cells = [*notebook.cells, *map(nbformat.v4.new_markdown_cell, quoted)]
    arguments = (prose.prose_of(cells), str(claims / f"{path.stem}.py"))
    last = _LAST_CELL.format(root=str(ROOT), arguments=arguments)
    notebook.cells.append(nbformat.v4.new_code_cell(last))
    # With no folders to search, the kernel is this Python rather than one the user registered.
    specs = KernelSpecManager(kernel_dirs=[])
    kernel = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=specs, ip="127.0.0.1")
    environment = {**os.environ, "RUMMISIM_CACHE_STRICT": str(int(strict))}
    environment.pop("MPLBACKEND", None)  # which would keep the figures out of the notebook
    client = NotebookClient(notebook, km=kernel, timeout=None, record_timing=False)
    client.execute(cwd=str(path.parent), env=environment, cleanup_kc=True)
    printed = "".join(output.get("text", "") for output in notebook.cells.pop().outputs)
    verdict = json.loads(printed.rpartition(_VERDICT)[2].splitlines()[0])
    return Outcome(notebook, **verdict, seconds=time.perf_counter() - start)


def conclude(variables: dict[str, object], text: str, claims_file: str) -> None:
    """Run in the notebook's kernel, after its last cell."""
    import traceback

    from rummisim.experiments.cache.entries import listed
    from rummisim.experiments.cache.folders import _USED

    unused, cache = [], cache_hook.active
    try:
        problems = prose.check(text, Path(claims_file), variables)
        unused = [str(p) for p in listed(cache.folder) if p not in _USED] if cache else []
    except Exception:
        problems = [traceback.format_exc()]
    verdict = {"problems": problems, "played": cache.played if cache else 0, "unused": unused}
    print(_VERDICT + json.dumps(verdict))


def rebuild(path: Path, claims: Path = CLAIMS) -> list[str]:
    outcome = run(path, strict=False, claims=claims)
    if outcome.played:
        print(f"{path.name}: played {outcome.played} experiments in {outcome.seconds:.0f} s")
        outcome = run(path, strict=True, claims=claims)  # as a reader's run will be
    for cell in outcome.notebook.cells:
        if "outputs" in cell:
            cell.outputs = [each for each in cell.outputs if not _is_progress_bar(each)]
    write_whole(path, (nbformat.writes(outcome.notebook) + "\n").encode())
    for entry in outcome.unused:
        Path(entry).unlink()
    print(f"{path.name}: ran in {outcome.seconds:.0f} s; pruned {len(outcome.unused)} entries")
    return outcome.problems + stray_output(outcome.notebook)


def _is_progress_bar(output: nbformat.NotebookNode) -> bool:
    return "%|" in output.get("data", {}).get("text/plain", "")


def stray_output(notebook: nbformat.NotebookNode) -> list[str]:
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    stray = (each for each in outputs if each.get("name") == "stderr" or _is_progress_bar(each))
    return [f"A cell warns or shows a progress bar: {str(each)[:300]}" for each in stray]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", help="parts of notebooks' names; by default all")
    names = parser.parse_args().names or [""]
    paths = [path for path in NOTEBOOKS if any(Path(name).stem in path.name for name in names)]
    if not paths:
        parser.error(f"no notebook's name holds {' or '.join(names)}")
    failed = False
    for path in paths:
        try:
            problems = rebuild(path)
        except CellExecutionError as error:
            problems = [re.sub(r"\x1b\[[\d;]*m", "", str(error))]
        print(*problems or [f"{path.name}: the prose holds"], sep="\n", flush=True)
        failed |= bool(problems)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
