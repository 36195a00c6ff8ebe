"""The manual lists every page and name, its examples stand alone, and its links lead somewhere."""

import ast
import builtins
import doctest
import json
import re

import pytest

import rummisim as rs
from rummisim import cli
from tests.interface.surface import ROOT

DOCS = ROOT / "docs"


def prose(path):
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".md":
        return re.sub(r"```.*?```", "", text, flags=re.DOTALL)
    cells = json.loads(text)["cells"]
    return "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")


def anchors(path):
    headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


def dead_links(top):
    """Return the links that JupyterLab could not follow, if it were started in this folder."""
    dead = []
    for path in (*top.glob("*.md"), *top.glob("docs/*.md"), *top.glob("notebooks/*.ipynb")):
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(path)):
            name, _, anchor = link.partition("#")
            target = (path.parent / name).resolve() if name else path
            is_there = target.exists() and target.is_relative_to(top)
            if not is_there or (
                anchor and target.suffix == ".md" and anchor not in anchors(target)
            ):
                dead.append(f"{path.name}: {link}")
    return dead


def undefined_names(code):
    used, defined = set(), set(dir(builtins))
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Name(id=name, ctx=ast.Load()):
                used.add(name)
            case ast.Name(id=name) | ast.arg(arg=name) | ast.FunctionDef(name=name):
                defined.add(name)
            case ast.alias(name=name, asname=alias):
                defined.add(alias or name.partition(".")[0])
    return used - defined


def test_links_work_in_a_clone():
    assert dead_links(ROOT.resolve()) == []


def test_links_work_in_a_copied_folder(tmp_path, capsys):
    assert cli.main(["notebooks", str(tmp_path)]) == 0
    assert f"jupyter lab in {tmp_path}," in capsys.readouterr().out
    assert dead_links(tmp_path.resolve()) == []
    (tmp_path / "docs" / "players.md").unlink()
    assert "00-tour.ipynb: ../docs/players.md" in "\n".join(dead_links(tmp_path.resolve()))


@pytest.mark.parametrize("page", sorted(path.name for path in DOCS.glob("*.md")))
def test_each_example_can_be_pasted_on_its_own(page):
    text = (DOCS / page).read_text(encoding="utf-8")
    for block in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        examples = doctest.DocTestParser().get_examples(block)
        assert examples, f"give it prompts, so that it is tested:\n{block}"
        assert not any(each.exc_msg for each in examples[:-1]), block
        assert undefined_names("".join(each.source for each in examples)) == set(), block


def test_the_reference_lists_every_public_name():
    page = (DOCS / "api.md").read_text(encoding="utf-8")
    assert set(rs.__all__) - set(re.findall(r"(?:rummisim|rs)\.(\w+)", page)) == set()


def test_the_index_lists_every_page():
    lines = (DOCS / "index.md").read_text(encoding="utf-8").splitlines()
    assert {path.stem for path in DOCS.glob("*.md")} - {"index", *lines} == set()
