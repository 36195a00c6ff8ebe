"""The conda environment asks for what pyproject.toml asks for."""

import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
CONDA_NAMES = {
    "matplotlib-base": "matplotlib",
    "python-duckdb": "duckdb",
    "distributed": "dask[distributed]",
}


def test_the_conda_environment_matches_the_project():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    needed = {each for each in project["dependencies"] if ";" not in each}
    needed.add(f"python{project['requires-python']}")
    optional = {each for extra in project["optional-dependencies"].values() for each in extra}
    lines = re.findall(r"- ([\w-]+)(>=\S+)", (ROOT / "environment.yml").read_text())
    listed = {CONDA_NAMES.get(name, name) + bound for name, bound in lines}
    assert needed <= listed <= needed | optional
