import dataclasses
import json
import os
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import rummisim as rs
from rummisim import cli
from rummisim.cli import values
from rummisim.runs import simulation
from rummisim.runs.storage import stream

RUMMISIM = [sys.executable, "-m", "rummisim"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and terminals")


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Run a command that must succeed with nothing on stderr, and return what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(words, *more):
        code = cli.main([*words.split(), *more])
        out, err = capsys.readouterr()
        assert (code, err) == (0, "")
        return out

    return run


def forbid_play(monkeypatch):
    for owner, name in ((simulation, "play_runs"), (stream, "dispatch")):
        monkeypatch.setattr(owner, name, lambda *_, **__: pytest.fail("games were played"))


def test_simulate_saves_what_it_prints_and_can_be_run_twice(command):
    expected = rs.simulate(50, seed=1)
    for _ in range(2):
        printed = command("simulate --games 50 --seed 1 --out run")
        assert printed == f"{expected.summary()}\nSaved in run\n"
    assert rs.load("run").players.equals(expected.players)
    assert str(expected.replay(17)) in command("replay run 17")
    command("simulate --games 5 --seed 2 --out run --overwrite --record-turns")
    assert rs.load("run").turns["game"].max() == 4


def test_a_replay_is_written_as_a_page_and_replaces_nothing_unasked(command, capsys):
    command("simulate --games 2 --seed 1 --out run")
    words = "replay run 1 --out game.html --no-chances --names"
    assert command(words, "Ann,Bo,Cy,Di") == "Wrote game.html\n"
    assert cli.main([*words.split(), "Eve,Bo,Cy,Di"]) == 2
    assert "already exists" in capsys.readouterr().err
    assert "1. Ann " in Path("game.html").read_text("utf-8")
    command(words, "Eve,Bo,Cy,Di", "--overwrite")
    assert "1. Eve " in Path("game.html").read_text("utf-8")


def test_json_is_the_only_output_and_names_the_settings(command):
    printed = command(
        "simulate --games 1 --json --out run --preset XP --set players=2 --set Last-Round=Yes "
        "--set wrap=ace_high --no-rotate --strategies",
        "casual(sets=3), greedy",
    )
    answer, saved = json.loads(printed, parse_constant=pytest.fail), rs.load("run")
    rules = rs.Rules.preset("xp", players=2, last_round=True, wrap="ace_high")
    assert rs.Rules(**answer["rules"]) == saved.rules == rules
    assert answer["strategies"] == [*answer["win_rate_by_strategy"]] == ["casual(sets=3)", "greedy"]
    assert (answer["seed"], answer["rotate"]) == (saved.seed, False)
    assert answer["turns"] == {"value": saved.games["turns"][0], "low": None, "high": None, "n": 1}


@pytest.mark.parametrize("games", ["1000", "1,000", "1_000", "1e3", "0.1E+4"])
def test_ways_to_write_a_count(command, games):
    assert command(f"simulate --threads 1 --games {games}").startswith("1,000 games")


def test_commas_inside_brackets_do_not_split_strategies():
    assert values.names("a(x=1, y=2),b, c(z=3)") == ["a(x=1, y=2)", "b", "c(z=3)"]


def test_solve_spells_out_what_it_read(command):
    printed = command("solve 6r blue 7 k1 --table R3-5 --table", "K7 y7 R7")
    assert "R6 B7 K1  (red 6, blue 7, black 1)" in printed
    assert "K7 O7 R7  (black 7, orange 7, red 7)" in printed
    assert "Play R6 B7 (2 tiles, 13 points)" in printed


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("K9 B9 J --unopened", "No play"),
        ("K9 B9 J --unopened --set opening_points=27", "Play B9 K9 J"),
        ("R1 R2 R4 K13 B13 J", "(4 tiles"),
        ("R1 R2 R4 K13 B13 J --objective points", "(3 tiles"),
        ("QH KH AH --preset machiavelli", "queen of hearts"),
    ],
)
def test_solve_options(command, arguments, expected):
    assert expected in command(f"solve {arguments}")


def test_solve_takes_from_the_river_and_admits_doubt(command, monkeypatch):
    printed = command("solve R4 R5 --preset river --river", "K1 R6")
    assert "River:       K1 R6" in printed and "Take R6 and play R4 R5 R6" in printed
    real = rs.solve
    monkeypatch.setattr(
        rs, "solve", lambda *a, **k: dataclasses.replace(real(*a, **k), exact=False)
    )
    assert "may not be the best" in command("solve R1-3")


def test_solve_draws_a_grid(command, monkeypatch):
    nothing = rs.Move(rs.Tiles(), rs.Table(), 0, rack=rs.Tiles())
    monkeypatch.setattr(rs, "solve", lambda *_, **__: nothing)
    printed = command("solve K1 --preset french --table", "{R9 R10 R11 / . B10 . / . K10 .}")
    drawn = [line.strip() for line in printed.splitlines()[-5:-2]]
    assert drawn == ["R9  R10 R11", ".   B10 .", ".   K10 ."]


@pytest.mark.parametrize("preset", rs.PRESETS)
def test_set_and_a_rules_file_take_every_switch(tmp_path, preset):
    rules = rs.Rules.preset(preset)
    typed = [
        f"{name.upper()}={json.dumps(value) if isinstance(value, tuple) else value}"
        for name, value in dataclasses.asdict(rules).items()
    ]
    assert rs.Rules(**dict(map(values.switch, typed))) == rules
    (tmp_path / "a.toml").write_text(rules.to_toml())
    assert rs.Rules.preset(str(tmp_path / "a.toml")) == rules


def test_preset_takes_a_file(command):
    Path("house.toml").write_text("PRESET = 'Retail'\r\nLast_Round = True\r\n", "utf-8-sig")
    printed = command("simulate --games 2 --preset house.toml --set players=2")
    assert "rules retail, players=2, last_round=True" in printed


@pytest.mark.parametrize("preset", ["dice"])
def test_other_games_are_simulated_and_replayed(command, preset):
    answer = json.loads(command(f"simulate --games 4 --preset {preset} --out run --json"))
    expected = rs.simulate(4, rules=preset, seed=answer["seed"])
    assert answer["no_winner"]["value"] == expected.games["winner"].isna().mean()
    assert answer["lowest_wins"] == expected.rules.lowest_wins
    assert str(expected.replay(3)) in command("replay run 3")


@pytest.mark.slow
def test_compare_across_tables(command):
    arms = {"same": "same", "same(miss=0),same,...": ["same(miss=0)", "same", "..."]}
    expected = rs.compare(arms, across=["family", "club"], deals=2, seed=1)
    line = f"compare {' '.join(arms)} --deals 2 --seed 1"
    assert command(f"{line} --across family,club") == f"{expected}\n"
    answer = json.loads(command(f"{line} --across --json"))
    assert list(answer["players"].values()) == list(map(str, rs.fit().plausible))


def test_compare_and_tournament(command):
    arms = {"standard": "standard", "jokers=0,players=2": rs.Rules(jokers=0, players=2)}
    expected = rs.compare(arms, deals=20, seed=1)
    assert command("compare standard jokers=0,players=2 --deals 20 --seed 1") == f"{expected}\n"
    answer = json.loads(
        command("compare greedy points,greedy --set players=2 --statistic won --deals 9 --json")
    )
    assert [row["arm"] for row in answer["differences"]] == ["points,greedy"]
    expected = rs.tournament(["points", "greedy"], deals=9, seed=1)
    printed = command("tournament points,greedy --deals 9 --seed 1")
    assert printed == f"{expected}\n\n{rs.ratings(expected)}\n"
    answer = json.loads(command("tournament points greedy --deals 9 --seed 1 --json"))
    assert [row["value"] for row in answer["estimates"]] == expected.estimates["value"].tolist()


def test_dice(command):
    roll = "R1 R2 R3 R4 R5 R6 R7 R8 R9"
    assert str(rs.dice.solve(roll, rerolls=0)) in command(f"dice {roll} --rerolls 0")


def test_notebooks_are_copied_with_their_tables_and_edits_are_kept(command):
    command("notebooks lab")
    tour, table = Path("lab/notebooks/00-tour.ipynb"), next(Path("lab/data").rglob("*.csv"))
    tour.write_text("mine")
    table.unlink()
    printed = command("notebooks lab")
    assert tour.read_text() == "mine" and table.exists()
    assert f"Kept your {tour}" in printed and "1 copied" in printed


def test_a_damaged_chunk_is_named_on_stderr_and_json_stays_clean(command, capsys):
    words = "simulate --games 5 --threads 1 --out run --json"
    first = command(words)
    (path,) = Path("run/games").iterdir()
    path.write_text("")
    assert cli.main(words.split()) == 0
    out, err = capsys.readouterr()
    assert out == first and err.count("\n") == 1 and f"{path} is damaged" in err


def test_odds_of_a_rack(command):
    printed = command("odds R10 R11 B2 --seen R12 --draws 1")
    assert "B blue" in printed and printed.split()[-2:] == ["1", f"{5 / 102:.2%}"]


def test_odds_of_a_random_rack(command):
    rules = rs.Rules(values=6, rack_size=7, opening_points=12)
    printed = command("odds --set values=6 --set rack_size=7 --set opening_points=12 --draws 1")
    lines = [" ".join(line.split()) for line in printed.splitlines()]
    assert f"as dealt {rs.opening_odds(rules=rules):.2%}" in lines
    assert f"with 1 joker {rs.opening_odds(jokers=1, rules=rules):.2%}" in lines
    assert f"after 1 draw {rs.opening_odds(8, rules=rules):.2%}" in lines


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "required"),
        ("play", "invalid choice"),
        ("simulate", "--games"),
        ("simulate --games 5 --fast", "--fast"),
        ("simulate --games -5", "games must be from 1"),
        ("simulate --games 1e30", "games must be from 1"),
        ("simulate --games 1e999999999", "whole number"),
        ("simulate --games 1,5", "whole number"),
        ("simulate --games 1.000", "whole number"),
        ("simulate --games 5 --preset xpp", "did you mean 'xp'"),
        ("simulate --games 5 --set players", "FIELD=VALUE"),
        ("simulate --games 5 --set players=two", "players must be a whole number"),
        ("simulate --games 5 --set players=8", "cannot deal"),
        ("simulate --games 5 --strategies greedy,points", "2 strategies for 4 players"),
        ("simulate --games 5 --strategies gredy", "did you mean 'greedy'"),
        ("simulate --games 5 --record-turns", "needs --out"),
        ("simulate --games 5 --seed 2 --out run", "other settings (seed)"),
        ("simulate --games 5 --out . --overwrite", "never be overwritten"),
        ("simulate --games 5 --out run/run.json/below", "part of the run"),
        ("simulate --games 1e12", "--out"),
        ("simulate --games 5 --shard 1/2", "needs --out"),
        ("simulate --games 5 --shard 1 --out x", "I/N"),
        ("simulate --games 5 --preset lost.toml", "cannot read lost.toml"),
        ("simulate --games 5 --set hands=[a", "write a list"),
        ("simulate --games 5 --seed 2 --out run --dry-run", "other settings"),
        ("sweep lost.toml --out x", "cannot read"),
        ("export run run/run.json", "part of the run"),
        ("export run a.csv --table turns", "kept no turns"),
        ("replay run 0 --cell 1", "no cells"),
        ("compare standard standard", "twice"),
        ("compare standard jokers=1.5", "whole number"),
        ("tournament greedy,gredy", "did you mean"),
        ("dice --rerolls 1", "needs a ROLL"),
        ("dice R1 R2", "2"),
        ("solve R1 --preset okey", "rummisim okey"),
        ("solve R1 --river R2", "no river"),
        ("notebooks run/run.json", "cannot copy"),
        ("solve R5 R5 R5", "too many copies of R5"),
        ("solve X5", "X5"),
        ("solve R5 --table R1-2", "R1 R2"),
        ("solve R5 --objective fun", "objective"),
        ("odds --seen R5", "needs a RACK"),
        ("replay nowhere 0", "nowhere"),
        ("replay run 3", "from 0 to 2"),
    ],
)
def test_bad_input_gets_one_line_before_any_play(command, capsys, monkeypatch, arguments, cause):
    command("simulate --games 3 --seed 1 --out run")
    forbid_play(monkeypatch)
    assert cli.main(arguments.split()) == 2
    out, err = capsys.readouterr()
    assert out == "" and err.count("\n") == 1 and cause in err


def test_an_unwritable_path_is_refused_before_any_play(tmp_path, capsys, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(os, "mkdir", refuse)  # permissions would not stop root
    forbid_play(monkeypatch)
    assert cli.main(["simulate", "--games", "5", "--out", str(tmp_path / "a" / "b")]) == 2
    assert "Permission denied" in capsys.readouterr().err


@pytest.mark.slow
def test_help_imports_nothing_slow():
    process = subprocess.run(
        [sys.executable, "-X", "importtime", *RUMMISIM[1:], "simulate", "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in process.stderr.splitlines()}
    assert "--games" in process.stdout and "argparse" in imported
    assert not imported & {"numba", "numpy", "pandas"}


@pytest.mark.slow
@posix
def test_a_closed_pipe_is_quiet_and_the_run_is_still_saved(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    arguments = ["simulate", "--games", "5", "--out", tmp_path / "run"]
    process = subprocess.run([*RUMMISIM, *arguments], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (process.returncode, process.stderr) == (141, b"")
    assert len(rs.load(tmp_path / "run").games) == 5


@pytest.mark.slow
@posix
@pytest.mark.parametrize(
    ("arguments", "cue"),
    [
        ("simulate --games 1e6 --threads 1 --out run", b"games/s"),
        ("simulate --games 1e6 --threads 1 --out run", b"Compiling"),
        ("solve R1-3", b"Compiling"),
    ],
)
def test_ctrl_c_at_a_terminal(tmp_path, arguments, cue):
    import termios

    folder = tmp_path / "work"
    folder.mkdir()
    empty_cache = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")} if cue == b"Compiling" else {}
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    process = subprocess.Popen(
        [*RUMMISIM, *arguments.split()],
        cwd=folder,
        env=os.environ | empty_cache,
        stderr=terminal,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # CI may ignore it
    )
    shown = b""
    try:
        while cue not in shown:
            assert process.poll() is None, shown
            shown += _read(screen, 0.1)
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=60) == 130
        assert b"Traceback" not in shown + _read(screen, 0)
    finally:
        process.kill()
        os.close(screen)
        os.close(terminal)


def _read(screen, seconds):
    return os.read(screen, 1 << 16) if select.select([screen], [], [], seconds)[0] else b""
