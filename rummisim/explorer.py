"""An explorer for Jupyter: solve a typed rack, step through a game, move the opening threshold."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from html import escape
from typing import Any

from rummisim._checks import whole_number
from rummisim._counting.scope import joker_counts
from rummisim._games.settings import checked_settings
from rummisim.notation import check_supply, parse_table, parse_tiles
from rummisim.odds import TooLargeToCount, as_percent, opening_odds, rack_odds
from rummisim.pictures import river_html, table_html, tiles_html
from rummisim.racks import simulate_deals
from rummisim.replays import Replay, play_again
from rummisim.rules import Rules, RulesLike, as_rules
from rummisim.sets import declares_jokers
from rummisim.simulation import MAX_GAMES
from rummisim.solver import OBJECTIVES, solve
from rummisim.strategies import STRATEGIES
from rummisim.tiles import Table, Tiles

Widget = Any

_SEED = 1
_RACKS = 200_000  # behind an estimate: quick, and within a quarter of a point
_HIGHEST_THRESHOLD = 120
_WIDE = {"width": "min(95%, 46em)"}
_NARROW = {"width": "15em"}
# Widgets give their text the tall lines of a form, and their tables no padding.
_STYLE = "<style>.rummisim-pane {line-height:1.5} .rummisim-pane th {padding-right:1em}</style>"


def explore(*, rules: RulesLike = "standard") -> Widget:
    """Return a widget with three tabs, to be shown in a notebook. It needs ipywidgets.

    - **Rack:** type a rack and a table; see the best play and, until you open, the odds.
    - **Replay:** choose a seed, a game and the players; step through the turns with all racks open.
    - **Threshold:** move the points needed to open; see how many dealt racks can. The chance is
      exact, or else labelled as a simulated estimate.
    """
    rules = as_rules(rules)
    if rules.game != "rummikub":
        raise ValueError(
            f"the explorer solves Rummikub tables, and {rules.game} has none; to step through a "
            "game, show rummisim.simulate(1, rules=...).replay(0)"
        )
    widgets = _ipywidgets()
    tabs = {"Rack": _rack_tab, "Replay": _replay_tab, "Threshold": _threshold_tab}
    return widgets.Tab([widgets.VBox(make(rules)) for make in tabs.values()], titles=list(tabs))


def _ipywidgets() -> Any:
    try:
        import ipywidgets  # Deferred: it is optional.
    except ImportError as error:
        raise ImportError(
            "rummisim.explore needs ipywidgets, which is optional; run `pip install ipywidgets` "
            "or install rummisim with its `notebooks` extra, then restart Jupyter"
        ) from error
    return ipywidgets


def _pane(pages: Callable[[], Iterator[str]], *controls: Widget) -> Widget:
    """Return HTML that shows each of `pages` as it comes, now and whenever a control changes."""
    pane = _ipywidgets().HTML()

    def refresh(_change: object = None) -> None:
        try:
            for page in pages():
                pane.value = f'{_STYLE}<div class="rummisim-pane">{page}</div>'
        except ValueError as error:
            pane.value = f'<p role="alert" style="overflow-wrap:anywhere">{escape(str(error))}</p>'

    for control in controls:
        control.observe(refresh, "value")
    refresh()
    return pane


def _text_box(label: str, text: object, layout: dict[str, str], hint: str = "") -> Widget:
    """Return a box that reports on Enter or on leaving it, so that half a tile is no error."""
    return _ipywidgets().Text(
        str(text), description=label, placeholder=hint, continuous_update=False, layout=layout
    )


def _row(*controls: Widget) -> Widget:
    return _ipywidgets().HBox(controls, layout={"flex_flow": "row wrap"})


def _rack_tab(rules: Rules) -> list[Widget]:
    widgets, (first_rack, first_table) = _ipywidgets(), _example(rules)
    rack = _text_box("Rack", first_rack, _WIDE, "no tiles")
    table = _text_box("Table", first_table, _WIDE, "no sets")
    river = _text_box("River", "", _WIDE, "no tiles; type them from left to right")
    boxes = [rack, table, river] if rules.draw == "river" else [rack, table]
    opened = widgets.Checkbox(
        rules.starts_opened, description="I have opened", disabled=rules.starts_opened
    )
    objective = widgets.Dropdown(options=list(OBJECTIVES), description="Play most", layout=_NARROW)

    def best_play() -> Iterator[str]:
        options = {"table": table.value, "opened": opened.value, "objective": objective.value}
        yield solve(rack.value, river=river.value, rules=rules, **options)._repr_html_()

    def odds() -> Iterator[str]:
        if opened.value:
            yield ""
            return
        try:
            held, seen = parse_tiles(rack.value, rules), parse_table(table.value, rules).tiles
            check_supply(held + seen, rules)
        except ValueError:
            yield ""  # The pane of the best play names the mistake.
            return
        try:
            yield "<p>Counting the odds of opening…</p>"
            found = rack_odds(held, seen=seen, rules=rules)
        except ValueError as refusal:
            yield f"<p>No odds of opening: {escape(str(refusal))}.</p>"
        else:
            yield f"<b>The odds of opening</b>{found._repr_html_()}"

    panes = _pane(best_play, *boxes, opened, objective), _pane(odds, rack, table, opened)
    for pane in panes:
        pane.layout = {"flex": "1 1 24em", "margin": "0.5em 1em"}
    return [widgets.HTML(_hint(rules)), *boxes, _row(objective, opened), _row(*panes)]


def _hint(rules: Rules) -> str:
    sentences = [
        "Type cards like QH, 10S or 3-7D, and a joker as *."
        if rules.cards
        else "R is red, B blue, K black, O orange and J a joker.",
        "D is the double joker, C the colour change and M the mirror." * rules.twist,
        "Commas part the sets.",
        "Crossing sets go row by row: {R5 R6 R7 / . B6 . / . K6 .}." * rules.grid,
        "Declare a table's joker like J=R6 in a run, or J=5 in a group." * declares_jokers(rules),
        "Press Enter.",
    ]
    return " ".join(filter(None, sentences))


def _example(rules: Rules) -> tuple[Tiles, Table]:
    """Return a position that these rules allow: the next player's, after a game's first play."""
    replay = _replay(rules, _SEED, 0, "greedy", "greedy")
    step = next((turn.number for turn in replay.turns if turn.played), 0)
    racks, table = _position(replay, step)
    return racks[step % rules.players], table


def _replay_tab(rules: Rules) -> list[Widget]:
    widgets = _ipywidgets()
    # Text, because a browser rounds whole numbers as large as a seed can be.
    seed, game = _text_box("Seed", _SEED, _NARROW), _text_box("Game", 0, _NARROW)
    first, others = (
        widgets.Dropdown(options=STRATEGIES, value="greedy", description=label, layout=_NARROW)
        for label in ("Seat 0", "Other seats")
    )
    turn = widgets.IntSlider(description="Turn", layout={"width": "min(95%, 30em)"})
    back, forward = widgets.Button(description="Back"), widgets.Button(description="Next")
    back.on_click(lambda _: setattr(turn, "value", turn.value - 1))
    forward.on_click(lambda _: setattr(turn, "value", turn.value + 1))

    def position() -> Iterator[str]:
        numbers = _typed_number("seed", seed.value), _typed_number("game", game.value)
        replay = _replay(rules, *numbers, first.value, others.value)
        turn.max = len(replay.turns)
        yield _position_html(replay, turn.value)

    pane = _pane(position, seed, game, first, others, turn)
    return [_row(seed, game, first, others), _row(turn, back, forward), pane]


def _typed_number(name: str, text: str) -> int:
    try:
        return int(text.replace(",", ""))
    except ValueError:
        raise ValueError(f"{name} must be a whole number, got {text!r}") from None


@lru_cache(maxsize=8)
def _replay(rules: Rules, seed: int, game: int, first: str, others: str) -> Replay:
    lineup = [first] + [others] * (rules.players - 1)
    settings = checked_settings(rules=rules, strategies=lineup, seed=seed, rotate=False, deal=None)
    return play_again(settings, whole_number("game", game, 0, MAX_GAMES - 1))[0]


def _position(replay: Replay, step: int) -> tuple[list[Tiles], Table]:
    """Return every rack, and the table, after `step` turns."""
    racks, table = list(replay.racks), replay.table
    for turn in replay.turns[:step]:
        racks[turn.seat], table = turn.rack, turn.table
    return racks, table


def _position_html(replay: Replay, step: int) -> str:
    racks, table = _position(replay, step)
    last = replay.turns[step - 1] if step else None
    pool = last.pool if last else len(replay.pool)
    lines = [f"<b>{escape(str(last or 'The deal'))}</b> · pool {pool} · + marks the new tiles"]
    if step == len(replay.turns):
        ending = "wins a blocked game" if replay.blocked else "goes out"
        scores = ", ".join(map(str, replay.scores))
        lines.append(f"<b>Seat {replay.winner} {ending}.</b> Scores: {scores}")
    for seat, rack in enumerate(racks):
        drawn = (*last.drawn, *last.taken[1:]) if last and last.seat == seat else ()
        label = f"Seat {seat} ({escape(replay.strategies[seat])})"
        lines.append(label + tiles_html(rack, highlight=drawn))
    played, before = (last.played, _position(replay, step - 1)[1]) if last else ((), ())
    lines.append("Table" + table_html(table, highlight=played, before=before))
    if last and replay.rules.draw == "river":
        lines.append(river_html(last.river, new=len(last.discarded)))
    return "".join(f"<div>{line}</div>" for line in lines)


def _threshold_tab(rules: Rules) -> list[Widget]:
    points = _ipywidgets().IntSlider(
        rules.opening_points,
        max=max(_HIGHEST_THRESHOLD, rules.opening_points),
        description="Points",
        continuous_update=False,
        layout=_WIDE,
    )
    pane = _pane(lambda: _opening_pages(rules.replace(opening_points=points.value)), points)
    return [points, pane]


def _opening_pages(rules: Rules) -> Iterator[str]:
    """Yield a quick estimate to look at during the count, and then the count or its refusal."""
    goal = f"can open with {rules.opening_points} points" if rules.opening_points else "holds a set"
    question = f"<p>The chance that a dealt rack of {rules.rack_size} tiles {goal}</p>"
    yield f"{question}<p>Working…</p>"
    estimate = simulate_deals(_RACKS, rules=rules, seed=_SEED, progress=False)
    simulated = f"{question}<p><b>Simulated estimate:</b> {estimate:.2%}</p>"
    yield f"{simulated}<p>Working on the exact count, which can take several seconds…</p>"
    counts = joker_counts(rules.rack_size, None, rules)
    try:
        by_jokers = {held: opening_odds(jokers=held, rules=rules) for held in counts}
        exact = opening_odds(rules=rules)
    except TooLargeToCount:
        yield f"{simulated}<p>This threshold is too large to count exactly here.</p>"
    except ValueError as refusal:
        yield f"{simulated}<p>No exact count: {escape(str(refusal).partition(';')[0])}.</p>"
    else:
        rows = "".join(
            f"<li>with {held} joker{'s' * (held != 1)}: {escape(as_percent(chance))}</li>"
            for held, chance in reversed(by_jokers.items())
        )
        yield f"{question}<p><b>Exact:</b> {escape(as_percent(exact))}</p><ul>{rows}</ul>"
