"""Whatever changes between two calls, the cache gives what playing would."""

import dataclasses
import datetime
import functools
import os
import random
import time
import warnings
from pathlib import Path

import numba
import numpy as np
import pandas as pd
import pytest

import rummisim as rs
from rummisim.experiments.cache import entries
from rummisim.experiments.cache.watching import Watch

SMALL = rs.Rules(players=2, values=7, rack_size=7, opening_points=9)
RUN = {"rules": SMALL, "seed": 1, "threads": 1}
LIMIT = 0


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with rs.cache(tmp_path / "cache", strict=False) as kept:
        yield kept


@pytest.fixture
def limit(monkeypatch):
    return functools.partial(monkeypatch.setitem, globals(), "LIMIT")


def uncached(experiment):
    with rs.cache(None):
        return experiment()


def holder(view):
    return view.solve() if len(view.rack) > LIMIT or not view.pool_size else None


@pytest.mark.parametrize("play", [rs.simulate, rs.match])
@pytest.mark.parametrize("changing", ["list", "file", "global"])
def test_rows_that_are_read_later_are_those_of_the_call(cache, limit, play, changing):
    table = [holder if changing == "global" else "greedy", "greedy"]

    def loop():
        for step in (0, 1):
            table[0] = ["greedy", "random"][step] if changing == "list" else table[0]
            limit(12 * step * (changing == "global"))
            rules = SMALL.replace(jokers=2 * step * (changing == "file"))
            Path("house.toml").write_text(rules.to_toml())
            yield play(6, strategies=table, **RUN | {"rules": "house.toml"})

    first, last = list(loop())
    again, _ = list(loop())
    assert (cache.played, cache.reused) == (2, 2)
    if play is rs.simulate:
        assert again.replay(1).scores == tuple(first.players.query("game == 1")["score"])
        again.save("run")
        assert list(rs.load("run").players["score"]) == list(first.players["score"])
    assert again.players.equals(first.players) and not first.players.equals(last.players)


def test_rows_and_replays_of_a_bot_that_cannot_be_frozen_are_refused(limit):
    class Holder:
        def __call__(self, view):
            return holder(view)

    _, stored = (rs.simulate(6, strategies=[Holder(), "greedy"], **RUN) for _ in range(2))
    limit(12)
    for read in (lambda: stored.replay(0), lambda: stored.players):
        with pytest.raises(ValueError, match="changed since the call"):
            read()


def test_a_name_in_a_query_counts_even_where_the_first_deals_agree(cache, limit):
    def long(results):
        return results.games["game"].isin(results.games.query("game > @LIMIT")["game"])

    for value, share in ((29, 0.25), (19, 0.5), (29, 0.25)):
        limit(value)
        assert rs.compare([SMALL], statistic=long, deals=40, **RUN).estimate().value == share
    assert cache.reused == 1


@pytest.mark.parametrize("user", ["bot", "statistic", "pattern"])
def test_the_first_deals_show_a_change_that_the_code_does_not(cache, monkeypatch, user):
    def bot(view):
        return view.solve() if len(view.rack) > np.hidden or not view.pool_size else None

    def statistic(run):
        return run.games["turns"] + np.hidden

    def pattern(racks):
        return racks.jokers + np.hidden

    experiment = {
        "bot": lambda: rs.tournament([bot, "greedy"], deals=8, **RUN),
        "statistic": lambda: rs.compare([SMALL], statistic=statistic, deals=20, **RUN),
        "pattern": lambda: rs.simulate_deals(50, pattern=pattern, **RUN),
    }[user]
    for hidden in (0, 0, 12):
        monkeypatch.setattr(np, "hidden", hidden, raising=False)
        assert str(experiment()) == str(uncached(experiment))
    assert (cache.played, cache.reused) == (2, 1)


@pytest.mark.slow
def test_a_compiled_bot_is_known_by_the_globals_that_it_froze(cache, limit):
    @numba.njit
    def bot(view):
        return view.solve() if LIMIT == 0 else None

    def wins():
        return rs.simulate(6, strategies=[bot, "greedy"], **RUN).players["won"].tolist()

    before = wins()
    limit(1)
    with pytest.warns(UserWarning, match=r"call its recompile\(\)"):
        assert wins() == before
    bot.recompile()
    assert wins() == wins() == uncached(wins) != before
    assert cache.reused == 1


def test_a_memo_that_holds_an_old_value_is_not_stored_as_the_new(cache, limit):
    memo = functools.cache(lambda: LIMIT)
    read = rs.cached(lambda: memo())
    assert (read(), read(), cache.reused) == (0, 0, 1)
    limit(1)
    with pytest.warns(UserWarning, match="cache_clear"):
        assert read() == 0
    memo.cache_clear()
    assert read() == 1


def asks_the_expert():
    return str(rs.Game(seed=1).view().ask("EXPERT"))


@pytest.mark.parametrize(
    "experiment",
    [lambda: rs.compare([SMALL], statistic="skill", deals=4, **RUN), rs.cached(asks_the_expert)],
)
def test_a_player_that_was_seated_or_asked_counts_by_its_weights(cache, monkeypatch, experiment):
    uncached(experiment)  # so that the expert is ready at its desk
    experiment()
    read = entries.read_weights
    monkeypatch.setattr(entries, "read_weights", lambda *file: -read(*file))
    with rs.cache(cache.folder, strict=True), pytest.raises(ValueError, match="meaning of expert"):
        experiment()


def test_a_saved_run_that_has_grown_is_read_again(cache):
    games = rs.cached(lambda: len(rs.load("run").games))
    for size in (4, 4, 8):
        rs.simulate(size, out="run", **RUN)
        assert games() == size
    assert cache.reused == 1


@pytest.mark.parametrize(
    "read",
    [
        lambda: int(pd.read_csv(f"data/{'a'}.csv").columns[0]),
        lambda: int((Path("data") / "a.csv").read_text()),
        lambda: int(np.loadtxt("/".join(["data", "a.csv"]))),
        lambda: len(list(Path("data").glob("*.toml"))),
        lambda: rs.Rules.preset(Path("data", "1.toml")).jokers,
    ],
)
def test_a_file_is_followed_however_its_name_was_made(cache, read):
    Path("data").mkdir()
    for number in (1, 1, 2):
        Path("data/a.csv").write_text(f"{number}\n")
        for name in (1, number):
            Path(f"data/{name}.toml").write_text(f"jokers = {number}")
        assert rs.cached(read)() == number
    assert cache.reused == 1


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (lambda: os.environ.get("LIMIT"), "uses os"),
        (lambda: time.time(), "uses time"),
        (lambda: datetime.datetime.now().second, "uses now"),
        (lambda: Path("flag").exists(), "uses exists"),
        (lambda: globals()["LIMIT"], "uses globals"),
        (lambda: str(rs.Game().racks), "no seed"),
        (lambda: random.random(), "global random"),
        (lambda: int(pd.Series([1, 2]).sample(1).sum()), "global random"),
        (lambda: np.random.default_rng().random(), "without a seed"),
        (lambda: Path("log.txt").write_text("played"), "changes log.txt"),
        (lambda name="LIMIT": len(pd.DataFrame({"a": [1]}).query(f"a > @{name}")), "query"),
    ],
)
def test_what_the_cache_cannot_follow_is_played_every_time(cache, function, reason):
    with pytest.warns(UserWarning, match=reason):
        rs.cached(function)()
    assert not cache.folder.exists()


def test_pure_functions_are_kept(cache):
    from scipy.stats import binom

    @rs.cached
    def pure():
        drawn = np.random.default_rng(1).random() + random.Random(1).random()
        return drawn + binom.sf(1, 3, 0.5) + len(pd.DataFrame({"a": [1]}).query("a > @LIMIT"))

    with warnings.catch_warnings(action="error"):
        assert (pure(), cache.reused) == (pure(), 0)
    assert cache.reused == 1


def test_a_dataclasss_default_counts():
    for default in (1, 2):
        made = dataclasses.field(default_factory=lambda n=default: [n])
        options = dataclasses.make_dataclass("Options", [("sizes", list, made)])
        options.__module__ = __name__
        assert rs.cached(lambda kind: kind().sizes)(options) == [default]


def test_a_column_that_was_added_to_a_run_counts(cache):
    run, total = rs.simulate(4, **RUN), rs.cached(lambda run: int(run.games["mine"].sum()))
    for value in (1, 2, 1):
        run.games["mine"] = value
        assert total(run) == 4 * value
    assert cache.reused == 1
    with pytest.warns(UserWarning, match="tables it has changed"):
        assert "mine" in rs.cached(lambda: run)().games


@pytest.mark.parametrize("name", ["progress", "threads", "executor", "out"])
def test_every_argument_of_a_users_function_counts(name):
    @rs.cached
    def given(progress=0, threads=0, executor=0, out=0):
        return progress + threads + executor + out

    assert [given(**{name: value}) for value in (1, 2)] == [1, 2]


def test_experiments_that_overlap_in_two_threads_both_hear_of_a_player():
    first, second = Watch(), Watch()
    watching = [first.watching(), second.watching()]
    for each in watching:
        each.__enter__()
    rs.Player("expert")
    for each in watching:  # the first to start is the first to end
        each.__exit__(None, None, None)
    rs.Player("master")
    assert first.players == second.players == {"expert"}
