"""A review in words, and as a page with pictures."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import pandas as pd

from rummisim.advice.advising import Cell, between, paragraph, table_html, table_lines
from rummisim.advice.moves import how
from rummisim.advice.reviewed_turns import Oversight, ReviewedTurn
from rummisim.estimates import Estimate
from rummisim.positions.solver import Move
from rummisim.tiles.drawing import html

_FOUND_HEADS = ("Player", "Plays found", "Tiles laid")
_MISSED: dict[str, Any] = {"color": "0.35"}


class Section(NamedTuple):
    heading: str
    text: str
    lessons: Sequence[tuple[str, Move]] = ()  # moves not made, each after why it matters
    rows: Sequence[Sequence[Cell]] = ()


def as_text(title: str, sections: Sequence[Section], method: str) -> str:
    lines, told = [f"{title}."], set[tuple[str, ...]]()
    for section in sections:
        lines += ["", f"{section.heading}: {section.text}"]
        for line, move in section.lessons:
            steps = () if move.steps in told else move.steps
            lines += [f"  {line}", *(f"      {step}" for step in steps)]
            told.add(move.steps)
        if section.rows:
            lines += [f"  {line}" for line in table_lines(_FOUND_HEADS, section.rows)]
    return "\n".join([*lines, "", method])


def as_html(title: str, draw: Callable[..., Any], sections: Sequence[Section], method: str) -> str:
    from matplotlib.figure import Figure  # Deferred: it is slow to import.

    figure = Figure(figsize=(4.4, 3), layout="constrained")
    draw(ax=figure.add_subplot(), title="")
    about, size = "The chance of winning, turn by turn", "width:440px;max-width:100%"
    parts = [html.title_html(title), html.figure_html(figure, about, size, 170)]
    for section in sections:
        parts += [html.title_html(section.heading), paragraph(section.text)]
        for place, (line, move) in enumerate(section.lessons):
            scene = move._scene()._replace(title="")
            parts.append(html.fold_scene(line, scene, is_open=place == 0 and bool(move)))
        parts += [table_html(_FOUND_HEADS, section.rows)] * bool(section.rows)
    return html.page("".join(parts) + paragraph(method))


def overlooked_section(found: Sequence[Oversight]) -> Section:
    def line(each: Oversight) -> str:
        instead = f", where {each.made.tiles} was laid" * bool(each.made)
        ending = " and gone out" * each.goes_out
        return (
            f"Turn {each.view.turn}: could have laid {each.play.tiles}{ending}{instead} "
            f"({how(each.play)}).{_also(each.view.turn, each.turns)}"
        )

    text = "Plays that were there, the largest first. Tiles held back on purpose are listed too."
    lessons = [(line(each), each.play) for each in found]
    return Section("Overlooked", text if found else "Nothing.", lessons)


def better_section(turns: Sequence[ReviewedTurn], again: Sequence[Sequence[int]]) -> Section:
    lessons = []
    for turn, numbers in zip(turns, again, strict=True):
        swap = f"Turn {turn.view.turn}: {turn.best_in_words()} instead of {turn.made_in_words()}"
        gain = f"wins {_in_100(turn.loss())} more games in 100"
        lessons.append((f"{swap} {gain}.{_also(turn.view.turn, numbers)}", turn.best))
    text = "Moves that win clearly more often." if turns else "None was clearly better."
    return Section("Better moves", text, lessons)


def totals_section(
    start: Estimate, fair: float, totals: Sequence[Estimate], turns: int, player: str
) -> Section:
    luck, error, skill = totals
    comparison = f"This game cannot tell them from those of {player}."
    if skill.low > 0 or skill.high < 0:
        verdict = "better" if skill.low > 0 else "worse"
        comparison = f"They were {verdict} than those of {player} in the same positions."
    lost = [max(0, 100 * end / turns) for end in (error.value, error.low, error.high)]
    text = (
        f"The first turn began with a chance of {start.value:.0%} "
        f"({between(start.low, start.high, '.0%')}), where {fair:.0%} is fair. In an average turn, "
        f"luck {'added' if luck.value >= 0 else 'took away'} "
        f"{_in_100(luck, (-1 if luck.value < 0 else 1) / turns, '.1f')} wins in 100, and the moves "
        f"gave up {lost[0]:.1f} ({between(lost[1], lost[2], '.1f')}) to the best ones. {comparison}"
    )
    return Section("Luck and error", text)


def found_section(found: pd.DataFrame, games: int, level: str) -> Section:
    if not (count := int(found["n"].iloc[0])):
        return Section("Plays found", "There was never a play to find.")
    where = f"{count} turn{'s' * (count != 1)}" + f" of {games} games" * (games > 1)
    text = (
        f"On the {where} with a play that went out or needed no joker, beside what each named "
        f"player can be expected to find there. {level}"
    )
    rows = [
        [(player, ""), (f"{share:.0%}", between(low, high, ".0%")), (f"{tiles:.0%}", "")]
        for player, share, low, high, tiles, _ in found.itertuples(index=False)
    ]
    return Section("Plays found", text, rows=rows)


def _in_100(share: Estimate, times: float = 1, spec: str = ".0f") -> str:
    value, *ends = (100 * times * end for end in (share.value, share.low, share.high))
    return f"{value:{spec}} ({between(min(ends), max(ends), spec)})"


def _also(shown: int, turns: Sequence[int]) -> str:
    others = [str(turn) for turn in turns if turn != shown]
    where = f"turn{'s' * (len(others) > 1)} {', '.join(others)}"
    return f" Some of the same tiles were at stake on {where}." * bool(others)


def win_chances(turns: pd.DataFrame, missed: pd.DataFrame, fair: float, title: str, ax: Any) -> Any:
    """Draw the chance after each move, and above a missed move the chance that it offered."""
    from rummisim.plots import _layout, curves  # Deferred: matplotlib is slow to import.

    ylabel = "Chance of winning, after the move"
    ax = curves(turns, x="turn", fair=fair, percent=True, title=title, ylabel=ylabel, ax=ax)
    with _layout.styled():
        tops = (missed["win"] + missed["loss"]).to_numpy()
        ax.vlines(missed["turn"], missed["win"], tops, **_MISSED, linestyle=":")
        ax.plot(missed["turn"], tops, **_MISSED, marker="^", linestyle="")
        if len(missed):
            turn, top = missed["turn"].iloc[tops.argmax()], tops.max()
            side = -1 if turn > turns["turn"].median() else 1
            ax.annotate(
                "with the best move",
                (turn, top),
                xytext=(7 * side, 0),
                textcoords="offset points",
                ha="left" if side > 0 else "right",
                va="center",
            )
        ax.set_ylim(0, 1.05)
    return ax
