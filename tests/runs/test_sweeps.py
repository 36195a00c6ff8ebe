import json
import runpy
from pathlib import Path

import duckdb
import pandas as pd
import pytest

import rummisim as rs
from rummisim import cli
from rummisim._base.files import read_toml
from tests.conftest import assert_same

EXAMPLES = Path(__file__).parents[2] / "examples"
TEXT = """# A small sweep
games = 12
seed = 5
rotate = false
strategies = ["greedy", ["points", "greedy", "..."]]

[vary]
players = [2, 3]
rack_size = 10
"""
STRATEGIES = ["greedy", ["points", "greedy", "..."]]


def grid(games=12, **options):
    usual = {"vary": {"players": [2, 3], "rack_size": 10}, "strategies": STRATEGIES, "seed": 5}
    return rs.Sweep(games, **{**usual, "rotate": False, **options})


@pytest.mark.slow
def test_each_cell_is_the_run_that_simulate_plays_and_all_are_one_dataset(tmp_path):
    grid(7).run(tmp_path, threads=1)
    for index in (1, 2):
        grid().run(tmp_path, threads=1, shard=(index, 2))
        assert (tmp_path / "summary.parquet").exists() == (index == 2)
    found = rs.load(tmp_path)
    assert found.cells.iloc[3].to_dict() == {
        "cell": 3,
        "preset": "standard",
        "rules": "standard, players=3, rack_size=10",
        "strategies": "points, greedy, ...",
        "players": 3,
        "rule_rack_size": 10,
    }
    lineup, rules = ["points", "greedy", "greedy"], rs.Rules(players=3, rack_size=10)
    expected = rs.simulate(12, rules=rules, strategies=lineup, seed=5, rotate=False)
    assert_same(found[3], expected)
    assert found[3].replay(9) == expected.replay(9)
    for name in ("games", "players"):
        pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / name), getattr(found, name))
    summary = pd.read_parquet(tmp_path / "summary.parquet").query("statistic == 'turns'")
    query = f"select avg(turns) from '{tmp_path}/games/*.parquet' group by cell order by cell"
    assert duckdb.sql(query).df().iloc[:, 0].tolist() == pytest.approx(summary["value"].tolist())
    assert len(rs.plots.curves(summary, x="players", series="strategies").lines) == 2
    found[3].save(tmp_path / "one")
    assert_same(rs.load(tmp_path / "one"), expected)


def test_different_games_share_one_schema(tmp_path):
    presets = ["dice", "standard"]
    rs.Sweep(6, rules=presets, vary={"players": 2}, seed=1, record_turns=True).run(tmp_path)
    found = rs.load(tmp_path)
    for name in ("games", "players", "turns"):
        pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / name), getattr(found, name))
    assert found.players.groupby("cell")["rerolled"].count().tolist()[:2] == [12, 0]
    for preset, run in zip(presets, found, strict=True):
        rules = rs.Rules.preset(preset, players=2)
        assert_same(run, rs.simulate(6, rules=rules, seed=1, record_turns=True))


def test_another_grid_or_a_single_run_is_refused(tmp_path):
    grid(2).run(tmp_path)
    with pytest.raises(ValueError, match=r"other settings \(rules"):
        grid(2, vary={"players": [2, 4], "rack_size": 10}).run(tmp_path)
    with pytest.raises(ValueError, match="a sweep of 4 cells"):
        rs.simulate(2, out=tmp_path)


def test_cells_that_come_out_alike_are_played_once_and_bots_keep_their_labels():
    assert len(rs.Sweep(1, rules=["standard", "four_jokers"], vary={"jokers": [0, 2]}).cells) == 2
    bots = rs.Sweep(1, strategies=[lambda view: None, lambda view: view.solve()])
    assert bots.cells["strategies"].tolist() == ["<lambda>", "<lambda>_2"]


@pytest.mark.slow
def test_a_dry_run_writes_nothing_and_is_near_the_size(tmp_path):
    sweep, out = rs.Sweep(3000, vary={"players": [2, 4]}, seed=1), tmp_path / "out"
    forecast = sweep.forecast(out, threads=2)
    assert not out.exists() and forecast.games == 6000
    assert forecast.seconds == forecast.core_seconds / 2 > 0
    sweep.run(out, threads=1)
    assert 0.5 < forecast.bytes / sum(path.stat().st_size for path in out.glob("*/*")) < 2
    assert sweep.forecast(out).games == 0


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.upper().encode(),
        TEXT.title().encode(),
        TEXT.replace('"greedy"', "“greedy”").replace(" ", "\xa0").encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "grid.toml").write_bytes(saved)
    assert rs.Sweep.read(tmp_path / "grid.toml")._manifest == grid()._manifest


def test_text_inside_quotes_is_left_as_it_is(tmp_path):
    (tmp_path / "a.toml").write_text("a = \"TRUE “x” # y\"  # it's\nb = 'False'", "utf-8")
    assert read_toml(tmp_path / "a.toml") == {"a": "TRUE “x” # y", "b": "False"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "how many games"),
        ("games = 5\nGAMES = 6", "given twice"),
        ("games = 5\nstrategy = 'greedy'", "did you mean 'strategies'"),
        ("games = 5\nrules = []", "rules is empty"),
        ("games = 5\nrules = 'lost.toml'", "lost.toml"),
        ("games = 5\nvary = 3", "vary must"),
        ("games = 5\n[vary]\nseed = 3", "unknown rule 'seed'"),
        ("games = 5\n[vary]\nplayers = [2, 8]", "in the cell standard, players=8"),
        ("games = 5\nstrategies = [['points', 'greedy']]", "2 strategies for 4 players"),
        (f"games = 5\n[vary]\njokers = {[0] * 101}\nplayers = {[2] * 100}", "limit is 10,000"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_file_is_explained(tmp_path, text, cause):
    (tmp_path / "grid.toml").write_text(text)
    with pytest.raises(ValueError, match=f"grid.toml: .*{cause}"):
        rs.Sweep.read(tmp_path / "grid.toml")


@pytest.mark.slow
def test_the_commands_run_read_replay_and_export_a_sweep(tmp_path, monkeypatch, capsys):
    def command(words):
        code = cli.main(words.split())
        out, err = capsys.readouterr()
        assert (code, err) == (0, "")
        return out

    monkeypatch.chdir(tmp_path)
    start = f"sweep {EXAMPLES / 'jokers.toml'} --games 3 --out out"
    assert json.loads(command(f"{start} --dry-run --json"))["games"] == 3 * 24
    answer = json.loads(command(f"{start} --json"), parse_constant=pytest.fail)
    assert answer == json.loads(command("summary out --json"))
    found, last = rs.load("out"), answer["cells"][-1]
    assert last["labels"]["cell"] == 23 and last["turns"]["value"] == found[23].games.turns.mean()
    assert str(found[23].summary()) in command("summary out")
    assert str(found[5].replay(2)) in command("replay out 2 --cell 5")
    command("export out games.csv")
    assert pd.read_csv("games.csv")["turns"].tolist() == found.games["turns"].tolist()


@pytest.mark.slow
@pytest.mark.parametrize("script", ["sweep.py", "own_bot.py"])
def test_the_example_scripts_run(tmp_path, monkeypatch, capsys, script):
    monkeypatch.chdir(tmp_path)
    module = runpy.run_path(str(EXAMPLES / script))
    module["main"](games=4)
    assert "greedy" in capsys.readouterr().out and any(tmp_path.glob("*/run.json"))


def test_a_sweep_file_must_be_a_path():
    with pytest.raises(ValueError, match="path must name"):
        rs.Sweep.read(None)
