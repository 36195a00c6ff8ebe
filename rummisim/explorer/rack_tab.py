"""The tabs that show something: the answer for typed tiles, a replay, and the odds of opening."""

from collections.abc import Iterator
from functools import lru_cache
from html import escape
from typing import Any

import ipywidgets

from rummisim import dice
from rummisim._base.checks import whole_number
from rummisim.explorer import widgets
from rummisim.explorer.widgets import BUSY_NOTICE, NARROW, WIDE, Page, Widget
from rummisim.games.families import checked_settings, family_of
from rummisim.games.game import Game
from rummisim.games.okey import okey_hand
from rummisim.games.replays import Replay
from rummisim.games.strategies import STRATEGIES
from rummisim.odds import TooLargeToCount, as_percent, opening_odds, rack_odds
from rummisim.odds.scope import joker_counts
from rummisim.positions import pictures
from rummisim.positions.notation import parse_table, parse_tiles
from rummisim.positions.pictures import Shown, follow
from rummisim.positions.solver import OBJECTIVES, solve
from rummisim.rules import Rules, traits_of
from rummisim.rules.sets import declares_jokers
from rummisim.runs.racks import simulate_deals
from rummisim.runs.simulation import MAX_GAMES
from rummisim.tiles import NAME_OF_COLOR
from rummisim.tiles.drawing import html
from rummisim.tiles.drawing.scene import Scene

RACKS = 200_000  # behind an estimate: quick, and within a quarter of a point
_SLOW_RACKS = 20_000  # where judging a rack takes a search
_HIGHEST = 120
SEED = 1
_OF_OTHER_GAMES = ("random", "greedy", "expert")


def rack_tab(rules: Rules) -> list[Widget]:
    if traits_of(rules).has_indicator:
        return _hand_tab(rules)
    if rules.game == "dice":
        return _roll_tab(rules)
    if not traits_of(rules).has_table:
        return [widgets.note(f"There is no advice on a hand of {rules.game}; see the Replay tab.")]
    return _table_tab(rules)


def _table_tab(rules: Rules) -> list[Widget]:
    # The next player's position after a game's first play is sure to suit the rules.
    replay = _replay_of(rules, SEED, 0, "greedy", "greedy")
    step = next((turn.number for turn in replay.turns if turn.played), 0)
    game = Game.from_replay(replay, step + 1)
    rack = widgets.text_box("Rack", game.racks[game.seat], WIDE, "no tiles")
    table = widgets.text_box("Table", game.table, WIDE, "no sets")
    river = widgets.text_box("River", "", WIDE, "no tiles; type them from left to right")
    boxes = [rack, table, river] if rules.draw == "river" else [rack, table]
    opened = ipywidgets.Checkbox(
        rules.starts_opened, description="I have opened", disabled=rules.starts_opened
    )
    objective = widgets.menu("Play most", list(OBJECTIVES))

    def pages() -> Iterator[Page]:
        yield BUSY_NOTICE
        options = {"table": table.value, "opened": opened.value, "objective": objective.value}
        move = solve(rack.value, river=river.value, rules=rules, **options)
        play = move._repr_html_()
        if opened.value:
            yield play
            return
        yield _side_by_side(play, "<p><i>Counting the odds of opening…</i></p>")
        typed = rack.value, table.value
        yield lambda: _side_by_side(play, _odds_html(*typed, rules))

    pane = widgets.live_pane(pages, *boxes, opened, objective)
    return [widgets.note(_hint(rules)), *boxes, widgets.row(objective, opened), pane]


def _odds_html(rack: str, table: str, rules: Rules) -> str:
    try:
        odds = rack_odds(parse_tiles(rack, rules), seen=parse_table(table, rules), rules=rules)
    except ValueError as refusal:
        return f"<p>No odds of opening: {escape(str(refusal))}.</p>"
    return f"<b>The odds of opening</b>{odds._repr_html_()}"


def _side_by_side(*parts: str) -> str:
    columns = "".join(f'<div style="flex:1 1 24em;min-width:0">{part}</div>' for part in parts)
    return f'<div style="display:flex;flex-wrap:wrap;gap:1em 2em">{columns}</div>'


def _hand_tab(rules: Rules) -> list[Widget]:
    replay = _replay_of(rules, SEED, 0, "greedy", "greedy")
    hand = widgets.text_box("Hand", replay.racks[0], WIDE)
    indicator = widgets.text_box("Indicator", replay.indicator, NARROW)
    table = widgets.text_box("Table", "", WIDE, "no sets")
    opened = widgets.menu("Opened", {"not yet": False, "with sets": "sets", "with pairs": "pairs"})
    boxes = [hand, indicator, table, opened] if rules.game == "okey101" else [hand, indicator]

    def pages() -> Iterator[str]:
        yield BUSY_NOTICE
        options = {"indicator": indicator.value or None, "table": table.value}
        yield okey_hand(hand.value, opened=opened.value, rules=rules, **options)._repr_html_()

    return [widgets.note(_hint(rules)), *boxes, widgets.live_pane(pages, *boxes)]


def _roll_tab(rules: Rules) -> list[Widget]:
    first_faces = " ".join(faces.split()[0] for faces in rules.dice_layout)
    roll, rerolls = widgets.text_box("Roll", first_faces, WIDE), widgets.menu("Rerolls", [2, 1, 0])

    def pages() -> Iterator[str]:
        yield BUSY_NOTICE
        yield dice.solve(roll.value, rerolls=rerolls.value, rules=rules)._repr_html_()

    return [widgets.note(_hint(rules)), roll, rerolls, widgets.live_pane(pages, roll, rerolls)]


def _hint(rules: Rules) -> str:
    colors = [f"{each} {NAME_OF_COLOR[each]}" for each in rules.color_letters]
    has_table = rules.game in ("rummikub", "okey101")
    sentences = [
        "Type cards like QH, 10S or 3-7D, and a joker as *."
        if rules.cards
        else f"Type {', '.join(colors)}, and J for a joker.",
        "D is the double joker, C the colour change and M the mirror." * rules.twist,
        "F is a false joker." * traits_of(rules).has_indicator,
        "Commas part the sets." * has_table,
        "Crossing sets go row by row: {R5 R6 R7 / . B6 . / . K6 .}." * rules.grid,
        "Declare a table's joker like J=R6 in a run, or J=5 in a group." * declares_jokers(rules),
        "Press Enter.",
    ]
    return " ".join(filter(None, sentences))


def threshold_tab(rules: Rules) -> list[Widget]:
    if not traits_of(rules).opens:
        return [widgets.note(f"There is no opening in {rules.game}, and so no threshold to move.")]
    points = ipywidgets.IntSlider(
        rules.opening_points,
        max=max(_HIGHEST, rules.opening_points),
        description="Points",
        continuous_update=False,
        layout=WIDE,
    )
    return [points, widgets.live_pane(lambda: _opening_pages(rules, points.value), points)]


def _opening_pages(rules: Rules, points: int) -> Iterator[Page]:
    """Yield a quick estimate to look at during the count, and then the count or its refusal."""
    rules = rules.replace(opening_points=points)
    goal = f"can open with {points} point{'s' * (points != 1)}" if points else "holds a set"
    question = f"<p>The chance that a dealt rack of {rules.rack_size} tiles {goal}</p>"
    yield f"{question}<p>Working…</p>"
    racks = _SLOW_RACKS if rules.twist or rules.grid else RACKS
    estimate = simulate_deals(racks, rules=rules, seed=SEED, progress=False)
    simulated = f"{question}<p><b>Simulated estimate:</b> {estimate:.2%}</p>"
    yield f"{simulated}<p>Working on the exact count, which can take half a minute…</p>"
    yield lambda: _counted(rules, question, simulated)


def _counted(rules: Rules, question: str, simulated: str) -> str:
    counts = joker_counts(rules.rack_size, None, rules)
    try:
        by_jokers = {held: opening_odds(jokers=held, rules=rules) for held in counts}
        exact = opening_odds(rules=rules)
    except TooLargeToCount:
        return f"{simulated}<p>This threshold is too large to count exactly here.</p>"
    except ValueError as refusal:
        return f"{simulated}<p>No exact count: {escape(str(refusal).partition(';')[0])}.</p>"
    rows = "".join(
        f"<li>with {held} joker{'s' * (held != 1)}: {escape(as_percent(chance))}</li>"
        for held, chance in reversed(by_jokers.items())
    )
    return f"{question}<p><b>Exact:</b> {escape(as_percent(exact))}</p><ul>{rows}</ul>"


def replay_tab(rules: Rules) -> list[Widget]:
    has_table = traits_of(rules).has_table
    seed, game = widgets.text_box("Seed", SEED, NARROW), widgets.text_box("Game", 0, NARROW)
    first, others = (
        widgets.menu(label, STRATEGIES if has_table else _OF_OTHER_GAMES, value="greedy")
        for label in ("Seat 0", "Other seats")
    )
    turn = ipywidgets.IntSlider(description="Turn", layout={"width": "min(95%, 30em)"})
    back = widgets.button("Back", lambda: setattr(turn, "value", turn.value - 1))
    forward = widgets.button("Next", lambda: setattr(turn, "value", turn.value + 1))
    latest = None

    def pages() -> Iterator[str]:
        nonlocal latest
        numbers = widgets.typed_number("seed", seed.value), widgets.typed_number("game", game.value)
        chosen = (*numbers, first.value, others.value)
        if chosen != latest:  # A step through the same game is too quick to announce.
            yield BUSY_NOTICE
        replay, latest = _replay_of(rules, *chosen), chosen
        turn.max = len(replay.turns)
        yield _position_html(replay, turn.value) if has_table else replay._repr_html_()

    pane = widgets.live_pane(pages, seed, game, first, others, turn)
    steps = [widgets.row(turn, back, forward)] if has_table else []
    return [widgets.row(seed, game, first, others), *steps, pane]


@lru_cache(maxsize=8)
def _replay_of(rules: Rules, seed: int, game: int, first: str, others: str) -> Any:
    lineup = [first] + [others] * (rules.players - 1)
    settings = checked_settings(rules, lineup, seed, rotate=False)
    return family_of(rules).play_again(settings, whole_number("game", game, 0, MAX_GAMES - 1))[0]


@lru_cache(maxsize=1)
def _followed(replay: Replay) -> list[Shown]:
    return list(follow(replay.turns, replay.table))


def _position_html(replay: Replay, step: int) -> str:
    """Put what changes height last, so that the racks and the table stay where they are."""
    game = Game.from_replay(replay, step + 1)
    racks, table = game.racks, game.table
    last = _followed(replay)[step - 1] if step else None
    labels = [f"Seat {seat} ({name})" for seat, name in enumerate(replay.strategies)]
    held = [pictures.row(label, rack) for label, rack in zip(labels, racks, strict=True)]
    if last is None:
        title = f"The deal · pool {len(replay.pool)}"
        return html.page(html.scene_html(Scene((*held, pictures.sets("Table", table)), title)))
    held[last.turn.seat] = last.rack(labels[last.turn.seat])
    *apart, after = last.table()
    title = f"{last.turn} · pool {last.turn.pool}"
    scenes = Scene((*held, after, *last.river()), title), Scene(tuple(apart))
    page = "".join(map(html.scene_html, (*scenes, Scene((), lines=last.steps()))))
    return html.page(page + html.title_html(replay._outcome(labels)) * game.over)
