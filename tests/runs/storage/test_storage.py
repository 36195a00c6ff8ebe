import errno
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import rummisim as rs
from rummisim._base.version import BEHAVIOR_VERSION
from rummisim.runs import dispatch
from rummisim.runs.storage import chunks, manifest
from tests.conftest import contents
from tests.runs.storage.conftest import FIXTURES, simulate

FIXTURE = FIXTURES / "run"
FILES = ["run.json", "chunks/*", "games/*", "players/*", "turns/*"]


@pytest.fixture
def run(tmp_path):
    simulate().save(tmp_path / "run")
    return tmp_path / "run"


def rewrite(run, change):
    """Change the manifest as another version of rummisim would have written it."""
    fields = json.loads((run / "run.json").read_text())
    del fields["sha256"]
    change(fields)
    (run / "run.json").write_text(json.dumps({**fields, "sha256": manifest.checksum(fields)}))


def test_a_run_comes_back_whole_and_pandas_opens_it(tmp_path, monkeypatch):
    monkeypatch.setattr(dispatch, "MAX_RECORDED_CHUNK", 7)
    saved = simulate(
        rules=rs.Rules.preset("cards", players=2),
        strategies=["points", "greedy"],
        rotate=False,
        seed=2**63 - 1,
        deal=rs.Deal(racks={1: "QH KH"}, sizes={1: 9}, table="4S 5S 6S", opened=[0]),
    )
    folder = tmp_path / "new" / "run"
    saved.save(str(folder))
    loaded = rs.load(folder)
    assert loaded._settings == saved._settings
    assert loaded.replay(7) == saved.replay(7)
    for name in ("games", "players", "turns"):
        table = getattr(saved, name)
        pd.testing.assert_frame_equal(getattr(loaded, name), table)
        pd.testing.assert_frame_equal(pd.read_parquet(folder / name), table)


def test_format_1_loads_whole():
    results = rs.load(FIXTURE)
    assert (results.rules, results.seed) == (rs.Rules.preset("retail", players=3), 2024)
    assert results.strategies == ("greedy", "points", "greedy")
    assert results.deal == rs.Deal(
        jokers={0: 1}, racks={1: "R1 R2 R3"}, sizes={1: 14}, table="B4 B5 B6", opened=(2,)
    )
    assert (len(results.games), len(results.players)) == (6, 18)
    assert results.turns.groupby("game").size().tolist() == results.games["turns"].tolist()
    assert results.summary().win_rate_by_strategy["points"].n == 6


def test_format_1_totals_load():
    results = rs.load(FIXTURES / "totals")
    assert results.summary().win_rate_by_strategy["keeper"].n == 10
    assert not hasattr(results, "games")


def test_format_1_sweep_loads():
    found = rs.load(FIXTURES / "sweep")
    assert found.cells["preset"].tolist() == ["standard", "dice"]
    assert found.players.groupby("cell").size().tolist() == [8, 8]
    assert found.players["rerolled"].isna().tolist() == [True] * 8 + [False] * 8
    stored = pd.read_parquet(FIXTURES / "sweep" / "summary.parquet")
    assert stored["value"].tolist() == found.summary()["value"].tolist()


@pytest.mark.skipif(BEHAVIOR_VERSION != 1, reason="a run is extended only by its own version")
def test_format_1_can_be_extended(tmp_path):
    folder = shutil.copytree(FIXTURES / "totals", tmp_path / "run")
    options = {"strategies": ["keeper", "greedy"] * 2, "seed": 2024, "summary_only": True}
    assert rs.simulate(15, out=folder, **options).summary() == rs.simulate(15, **options).summary()


def test_the_stored_run_replays_unless_the_behaviour_version_was_raised():
    results = rs.load(FIXTURE)
    if json.loads((FIXTURE / "run.json").read_text())["behavior_version"] == BEHAVIOR_VERSION:
        scores = [score for game in range(6) for score in results.replay(game).scores]
        assert scores == results.players["score"].tolist()
    else:
        with pytest.raises(ValueError, match="behaviour version"):
            results.replay(0)


@pytest.mark.parametrize("games", [20, 30])
def test_a_run_that_contains_the_old_one_replaces_it(run, games):
    (run / ".DS_Store").touch()
    simulate(games).save(run)
    assert len(rs.load(run).games) == games
    assert list(run.parent.iterdir()) == [run]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"games": 19}, "games that this one lacks"),
        ({"seed": 2}, "seed"),
        ({"rules": "retail"}, "rules"),
        ({"strategies": "points"}, "strategies"),
        ({"deal": rs.Deal(jokers={0: 1})}, "deal"),
        ({"record_turns": False}, "recorded turns"),
    ],
)
def test_any_other_run_needs_overwrite(run, options, cause):
    before, other = contents(run.parent), simulate(**options)
    with pytest.raises(ValueError, match=f"holds a run with .*{cause}.*overwrite=True"):
        other.save(run)
    assert contents(run.parent) == before
    other.save(run, overwrite=True)
    assert rs.load(run).summary() == other.summary()
    assert (run / "turns").exists() == hasattr(other, "turns")


def test_other_games_under_the_same_settings_need_overwrite(run):
    other = simulate(strategies="points")
    disguised = rs.Results(simulate()._settings, other.games, other.players, other.turns)
    with pytest.raises(ValueError, match="went differently"):
        disguised.save(run)


@pytest.mark.parametrize(
    ("file", "target"),
    [
        ("run/notes.txt", "run"),
        ("mine", "mine"),
        ("mine", "mine/below"),
        ("mine/games.parquet", "mine"),
        ("mine/run.json", "mine"),
    ],
)
def test_anything_else_is_never_overwritten(run, file, target):
    root = run.parent
    (root / file).parent.mkdir(exist_ok=True)
    (root / file).write_text("{}")
    before = contents(root)
    with pytest.raises(ValueError, match="cannot save to"):
        simulate().save(root / target, overwrite=True)
    assert contents(root) == before


def test_an_empty_folder_is_used_unless_it_is_the_working_directory(tmp_path, monkeypatch):
    with monkeypatch.context() as inside, pytest.raises(ValueError, match="working directory"):
        inside.chdir(tmp_path)
        simulate().save(".")
    simulate().save(tmp_path)
    assert len(rs.load(tmp_path).games) == 20


def test_saving_through_a_link_keeps_the_link(run):
    link = run.with_name("link")
    link.symlink_to(run)
    simulate(30).save(link)
    assert link.is_symlink() and len(rs.load(run).games) == 30


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
@pytest.mark.parametrize(
    ("owner", "step", "good_calls"),
    [(chunks, "write_whole", 1), (Path, "rename", 0), (Path, "rename", 1)],
)
def test_a_failed_save_changes_nothing(run, monkeypatch, failure, owner, step, good_calls):
    before, longer = contents(run.parent), simulate(30)
    real, calls = getattr(owner, step), []

    def failing(*arguments):
        calls.append(arguments)
        if len(calls) == good_calls + 1:
            raise failure
        return real(*arguments)

    monkeypatch.setattr(owner, step, failing)
    with pytest.raises(ValueError if isinstance(failure, OSError) else KeyboardInterrupt):
        longer.save(run)
    assert contents(run.parent) == before


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("damage", ["missing", "empty", "truncated", "flipped"])
def test_damage_names_the_file(run, name, damage):
    (path,) = run.glob(name)
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.unlink()
    if damage != "missing":
        path.write_bytes(data[: {"empty": 0, "truncated": -9, "flipped": None}[damage]])
    lost = (name, damage) == ("chunks/*", "missing")
    with pytest.raises(
        ValueError, match="0 to 19" if lost else f"{path.name} is (missing|damaged)"
    ):
        rs.load(run)


def test_edited_rules_are_noticed(run):
    path = run / "run.json"
    path.write_text(path.read_text().replace('"joker_penalty": 30', '"joker_penalty": 50'))
    with pytest.raises(ValueError, match="was edited"):
        rs.load(run)


@pytest.mark.parametrize(
    ("path", "cause"), [("nowhere", "does not exist"), ("run.json", "is a folder")]
)
def test_a_path_that_is_no_run_is_explained(run, path, cause):
    with pytest.raises(ValueError, match=cause):
        rs.load(run / path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_manifest_saved_by_windows_reads_the_same(tmp_path, encoding):
    path = shutil.copytree(FIXTURE, tmp_path / "run") / "run.json"
    path.write_text(path.read_text(), encoding=encoding, newline="\r\n")
    assert rs.load(path.parent)._settings == rs.load(FIXTURE)._settings


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda fields: fields.update(format_version=3), "format version 3.*upgrade"),
        (lambda fields: fields["cells"][0]["rules"].update(gravity=3), "unknown rule 'gravity'"),
        (lambda fields: fields["cells"][0]["columns"].update({"../games": {}}), "wrong tables"),
    ],
)
def test_what_this_version_cannot_read_is_refused(run, change, cause):
    rewrite(run, change)
    with pytest.raises(ValueError, match=f"run.json.*{cause}"):
        rs.load(run)


def test_a_run_from_before_a_rule_existed_loads_and_replays(run):
    rewrite(run, lambda fields: fields["cells"][0]["rules"].pop("last_round"))
    assert rs.load(run).replay(3) == simulate().replay(3)
    simulate(30).save(run)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda fields: fields.update(behavior_version=0), "behaviour version 0"),
        (
            lambda fields: fields["cells"][0]["strategies"][1].update(label="greedy(zeal=3)"),
            "no strategy",
        ),
        (
            lambda fields: fields["cells"][0]["strategies"][1].update(built_in=False),
            "not saved with a run",
        ),
    ],
)
def test_a_run_that_cannot_be_replayed_still_loads_and_saves(run, change, cause):
    rewrite(run, change)
    rs.load(run).save(run.with_name("copy"))
    copy = rs.load(run.with_name("copy"))
    assert copy.summary().turns == simulate().summary().turns
    with pytest.raises(ValueError, match=cause):
        copy.replay(0)
