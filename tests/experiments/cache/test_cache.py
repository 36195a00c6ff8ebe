import dataclasses
import importlib
import json
import linecache
import pickle
import shutil
from collections import Counter, OrderedDict, defaultdict
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import rummisim as rs
from rummisim.experiments.cache import entries
from rummisim.experiments.cache.keys import Key
from rummisim.games.rummikub.ladder import LADDER

SMALL = rs.Rules(players=2, values=7, rack_size=7, opening_points=9)
RUN = {"rules": SMALL, "seed": 1, "threads": 1}


def longer(results):
    return results.games["turns"] > 20


def drawer(view):
    return None


EXPERIMENTS = {
    "simulate": lambda: rs.simulate(40, **RUN).summary(),
    "totals": lambda: rs.simulate(40, summary_only=True, **RUN).summary(),
    "bot": lambda: rs.simulate(2, strategies=[drawer, "greedy"], **RUN).replay(1),
    "compare": lambda: rs.compare({(1, 2): {}, 2.5: "points"}, statistic=longer, deals=30, **RUN),
    "tournament": lambda: rs.tournament(["greedy", "points"], deals=20, **RUN),
    "match": lambda: rs.match(10, **RUN),
    "design": lambda: rs.design({"jokers": [0]}, at_most={"turns": 50}, games=16, **RUN),
    "deals": lambda: rs.simulate_deals(100, pattern=lambda racks: racks.jokers > 0, **RUN),
    "odds": lambda: rs.draws_to_open(rules=SMALL),
}


@pytest.fixture
def cache(tmp_path):
    with rs.cache(tmp_path / "cache", strict=False) as kept:
        yield kept


@pytest.mark.parametrize("experiment", EXPERIMENTS.values(), ids=EXPERIMENTS)
def test_a_stored_result_is_the_one_that_playing_gives(experiment, tmp_path):
    plain = experiment()
    with rs.cache(tmp_path, strict=False) as first:
        played = experiment()
    with rs.cache(tmp_path, strict=True) as second:
        stored = experiment()
    assert (first.played, second.reused, len(list(tmp_path.iterdir()))) == (1, 1, 1)
    assert str(plain) == str(played) == str(stored)
    if hasattr(plain, "estimates"):
        pd.testing.assert_frame_equal(plain.estimates, stored.estimates)


def test_a_stored_run_plays_again_only_for_its_rows(cache, monkeypatch):
    first = rs.simulate(60, **RUN)
    monkeypatch.setattr("rummisim.experiments.cache.folders._FEW_GAMES", 10)
    with rs.cache(cache.folder, strict=True):
        stored = rs.simulate(60, **RUN)
        shares = rs.plots.distribution(stored, "dealt_jokers", ax=Figure().subplots()).lines[0]
        with pytest.raises(ValueError, match="keeps no rows"):
            _ = stored.games
    expected = first.players["dealt_jokers"].value_counts(normalize=True).sort_index()
    assert list(shares.get_ydata()) == pytest.approx(list(expected))
    assert rs.simulate(60, **RUN).players.equals(first.players)
    assert pickle.loads(pickle.dumps(rs.simulate(60, **RUN))).games.equals(first.games)
    assert rs.match(10, **RUN).players.equals(rs.match(10, **RUN).players)


def test_one_call_written_in_different_ways_is_one_entry(cache, tmp_path):
    (tmp_path / "small.toml").write_text(SMALL.to_toml())
    rs.simulate(20, **RUN)
    rs.simulate(2e1, rules=tmp_path / "small.toml", seed=np.int64(1), progress=False, rotate=None)
    rs.simulate(games=20, strategies=rs.Strategy("Greedy", wait=0), **RUN)
    assert (cache.played, cache.reused) == (1, 2)


def test_an_edited_rules_file_is_another_experiment(cache, tmp_path):
    for jokers in (0, 1):
        (tmp_path / "arm.toml").write_text(SMALL.replace(jokers=jokers).to_toml())
        rs.compare([str(tmp_path / "arm.toml")], deals=10, **RUN)
    assert cache.played == 2


def test_without_a_seed_or_with_a_folder_nothing_is_kept(cache, tmp_path):
    rs.simulate(5, rules=SMALL, threads=1)
    rs.simulate(5, out=tmp_path / "run", **RUN)
    with pytest.warns(UserWarning, match="no seed"):
        rs.cached(lambda: len(rs.simulate(5, rules=SMALL, threads=1).games))()
    assert not cache.folder.exists()


@pytest.mark.parametrize("change", ["default", "preset", "version", "new parameter"])
def test_a_change_in_how_games_are_played_outdates_an_entry(cache, monkeypatch, change):
    name = "four_jokers"
    turns = rs.cached(lambda: rs.simulate(5, rules=name, seed=1).summary().turns)  # names no player
    turns()
    accepted = LADDER["greedy"].accepted
    if change == "version":
        monkeypatch.setattr(entries, "BEHAVIOR_VERSION", 99)
    elif change == "preset":
        monkeypatch.setitem(rs.rules._READY, name, rs.Rules(jokers=6))
    else:
        changed = "wait" if change == "default" else "mood"
        monkeypatch.setitem(accepted, changed, dataclasses.replace(accepted["wait"], default=3))
    with rs.cache(cache.folder, strict=True) as strict:
        if change == "new parameter":
            turns()
            assert strict.reused == 1
        else:
            with pytest.raises(ValueError, match=r"meaning of (greedy|four_jokers)|differently"):
                turns()


def key_of(source, name="f", *, keep_source=True):
    filename = f"<cell {hash((source, keep_source))}>"
    if keep_source:
        linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
    namespace = {"__name__": "__main__"}
    exec(compile(source, filename, "exec"), namespace)
    return Key(rs.compare.__wrapped__, {"arms": [], "statistic": namespace[name]}).digest


@pytest.mark.slow
@pytest.mark.parametrize("keep_source", [True, False])
@pytest.mark.parametrize(
    "template",
    [
        "f = lambda r: r > {}",
        "N = {}\ndef f(r): return [r > N for _ in r]",
        "def g(): return {}\ndef f(r): return g() + f(r)",
        "def make(n): return lambda r: r > n\nf = make({})",
        "def f(r, n={}): return n",
        "from functools import partial\nf = partial(max, {})",
        "_, f = lambda r: r + 9, lambda r: r + {}",
        "import numpy as np\nW = np.arange({})\nf = lambda r: W",
        "import numba\n@numba.njit\ndef f(r): return {}",
        "class B:\n def __init__(s, n): s.n = n\n def __call__(s, r): return s.n\nf = B({})",
        "class B:\n @staticmethod\n def n(): return {}\n def go(s, r): return s.n()\nf = B().go",
        "from dataclasses import *\n@dataclass(slots=True)\nclass f:\n n: int = {}",
        "from typing import NamedTuple\nclass B(NamedTuple):\n n: int = {}\nf = lambda r: B().n",
        "import abc\nclass B(abc.ABC):\n n: int = {}\nf = lambda r: B.n",
        "N = {}\nf = lambda r: r.games.query('turns > @N')",
        "N, Q = {}, 'turns > @N'\nf = lambda r: r.games.eval(Q)",
        "m = type(__import__('os'))('m')\nm.a, m.n = 0, {}\nf = lambda r: m.a + getattr(m, 'n')",
        "import collections\nclass B(collections.deque): pass\nN = B([{}])\nf = lambda r: N",
        "N = [None, [0], (0,)][{}]\nf = lambda r: N",
        "from collections import *\nN = [None, dict, Counter][{}]()\nf = lambda r: N",
    ],
)
def test_a_function_is_known_by_its_code_and_what_it_reads(template, keep_source):
    one, again, two = (key_of(template.format(n), keep_source=keep_source) for n in (1, 1, 2))
    assert one == again != two


def test_layout_comments_and_neighbours_do_not_count():
    assert key_of("def f(r): return (r+1)") == key_of('\ndef f(r: int):\n "Hi."\n return r + 1 # a')
    assert key_of("f, g = lambda r: r.a, lambda r: 1") == key_of("f = lambda r: r.a")


def test_a_module_edited_after_its_import_is_not_taken_for_its_new_source(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "edited_bots.py").write_text("def f(r): return r > 1\n")
    module = importlib.import_module("edited_bots")
    (tmp_path / "edited_bots.py").write_text("def f(r): return r < 1\n")
    linecache.checkcache()
    old = Key(rs.compare.__wrapped__, {"arms": [], "statistic": module.f}).digest
    assert old != key_of("def f(r): return r < 1\n")


def test_what_cannot_be_compared_is_played_with_a_warning(cache):
    generator, seen = np.random.default_rng(1), []
    with pytest.warns(UserWarning, match="Generator"):
        rs.simulate_deals(9, pattern=lambda racks: generator.random(len(racks)), **RUN)
    with pytest.warns(UserWarning, match="memory"):
        rs.simulate(1, strategies=[lambda view: seen.append(1), "greedy"], **RUN)
    with pytest.warns(UserWarning, match="holds a partial"):
        rs.cached(lambda: partial(max))()
    assert not cache.folder.exists()


def test_a_users_tables_come_back_exactly(cache):
    def tables():
        rows = pd.DataFrame({"a": [1, 2, 3], "b": ["x", None, "=1"], "c": [0.1, np.nan, np.inf]})
        rows = rows.assign(d=pd.array([1, None, 3], "Int8"), e=pd.cut(rows["a"], [0, 1, 5]))
        grouped = rows.groupby(["e", "a"], observed=True)[["c"]].agg(["mean", "size"])
        return {"rows": rows, "grouped": grouped, "none": rows[:0], "series": rows["c"]}

    rs.cached(tables)()
    stored, fresh = rs.cached(tables)(), tables()
    assert cache.reused == 1
    pd.testing.assert_series_equal(stored.pop("series"), fresh["series"])
    for name, table in stored.items():
        pd.testing.assert_frame_equal(table, fresh[name], check_dtype=name != "none")


def test_a_warning_is_repeated_with_the_stored_result(cache):
    for _ in range(2):
        with pytest.warns(UserWarning, match="stopped at the cap"):
            rs.compare([SMALL], deals=10, precision=1e-6, **RUN)
    assert cache.reused == 1


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:200], lambda b: b"[]", lambda b: b.replace(b"20", b"21")]
)
def test_a_damaged_entry_is_played_again(cache, damage):
    rs.simulate(20, **RUN)
    (path,) = cache.folder.iterdir()
    whole = path.read_bytes()
    path.write_bytes(damage(whole))
    with rs.cache(cache.folder, strict=True), pytest.raises(ValueError, match="damaged"):
        rs.simulate(20, **RUN)
    rs.simulate(20, **RUN)
    assert path.read_bytes() == whole


def test_an_entry_survives_an_editor_and_a_folder_that_cannot_be_written(cache, monkeypatch):
    rs.simulate(20, **RUN)
    (path,) = cache.folder.iterdir()
    text = json.dumps(json.loads(path.read_text()), indent=2).replace("\n", "\r\n")
    path.write_bytes(text.encode("utf-8-sig"))

    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(entries, "write_whole", refuse)
    rs.simulate(20, **RUN)
    with pytest.warns(UserWarning, match="cannot be written"):
        assert len(rs.simulate(21, **RUN).games) == 21
    assert cache.reused == 1


def test_pruning_deletes_only_unused_entries(cache):
    with pytest.raises(ValueError, match="delete them all"):
        cache.prune()
    rs.simulate(20, **RUN)
    (used,) = cache.folder.iterdir()
    unused, mine = (cache.folder / f"{name}-{'0' * 16}.json" for name in ("simulate", "notes"))
    shutil.copy(used, unused)
    mine.write_text("{}")
    assert cache.prune() == [unused]
    assert set(cache.folder.iterdir()) == {used, mine}


@pytest.mark.parametrize("version", [1, 2])
def test_an_entry_is_read_under_any_python_and_an_older_one_never(version):
    """The fixture's name holds the key, so this also pins how a function is described."""

    @dataclasses.dataclass
    class Share:
        whole: int = 4

    def table(jokers):
        def rows(n):
            return pd.DataFrame(
                {"arm": [f"{n} jokers"], "value": [n / Share().whole if n > 0 else None]}
            )

        return {"rows": rows(jokers), "mean": rs.Estimate(0.5, 0.25, 0.75, 10)}

    with rs.cache(Path(__file__).parents[2] / "fixtures" / f"cache-{version}", strict=True):
        if version < entries.FORMAT_VERSION:
            with pytest.raises(ValueError, match="another version's format"):
                rs.cached(table)(2)
            return
        stored = rs.cached(table)(2)
    assert (stored["rows"].to_numpy().tolist(), stored["mean"].high) == ([["2 jokers", 0.5]], 0.75)


def test_containers_keep_their_kinds_and_entries_name_no_module(cache):
    @rs.cached
    def counts():
        return [Counter("aab"), OrderedDict(a=1), defaultdict(list, a=[1])]

    assert repr(counts()) == repr(counts()) == repr(counts.__wrapped__())
    rs.simulate(2, strategies=[drawer, rs.Player("greedy", name="Ann", rack_size=6)], **RUN)
    rs.match(2, **RUN)
    assert (cache.played, cache.reused) == (3, 1)
    assert not any("rummisim." in path.read_text() for path in cache.folder.iterdir())


@pytest.mark.slow
def test_a_tuned_player_is_stored_with_its_evidence(cache):
    first, again = (rs.tune("keeper", rivals="greedy", games=1000, **RUN) for _ in range(2))
    (entry,) = cache.folder.iterdir()
    assert {"expert", "master"} <= json.loads(entry.read_text())["depends_on"].keys()
    assert (cache.reused, again, again.gain) == (1, first, first.gain)
    assert again.tried.equals(first.tried)
