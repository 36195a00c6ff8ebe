"""A game written down as plain text, from what one seat knew."""

import json
import os
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path
from typing import Any, Self

from rummisim._base.checks import concerning, flag, quoted, whole_number
from rummisim._base.files import PathLike, as_path, checked_target, read_text, saved
from rummisim.games.game import Game
from rummisim.games.view import View
from rummisim.records import entries, headings, knowledge, lines, turns
from rummisim.records.entries import NO_SETS, NO_TILES, Entry, Heading, Mistakes, seat_named
from rummisim.records.headings import face_up_field, starts_opened, usual_sizes
from rummisim.records.knowledge import Knowledge, at_the_deal, in_order
from rummisim.rules import Rules, traits_of
from rummisim.tiles import Tiles


@dataclass(frozen=True, repr=False)
class Record:
    """A game, whole or in part, as one seat saw it. `str(record)` is its text.

    Make one with `Record.parse`, `Record.read` or `Record.of`. Its length is its number of turns.

    Attributes
    ----------
    winner
        The winner's seat, or None if the game has none or the record does not say.
    scores
        Each seat's score, or None if the record does not say.

    Examples
    --------
    >>> record = Record.parse('''
    ...     players: Ann, me
    ...     rack: R1 R2 R10-12 B3 B5 B9 K4 K7 K13 O6 O8 J
    ...     Ann draws
    ...     I play R10-12
    ...     Ann plays K9 O9 R9, B1-3
    ... ''')
    >>> record
    <Record: 3 turns of standard, players=2, as me saw them>
    """

    _heading: Heading
    _entries: tuple[Entry, ...]
    winner: int | None
    scores: tuple[int, ...] | None

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a record from its text, or raise ValueError naming every line with a mistake.

        Parameters
        ----------
        text
            The lines "players:", in turn order and with "me" among them, and "rack:"; perhaps
            "rules:"; and then a line for each turn, such as "Ann draws" or "me plays R3-5".
        """
        if not isinstance(text, str):
            raise ValueError(f"a record is text, got {quoted(text)}")
        return cls._parsed(text, Path())

    @classmethod
    def _parsed(cls, text: str, folder: Path) -> Self:
        mistakes = Mistakes()
        typed = lines.cut(text, mistakes)
        fields = headings.Fields(typed.fields, mistakes)
        heading = headings.read_heading(fields, folder)
        names, seat = heading.names, heading.seat
        winner = fields.read("winner", lambda name: seat_named(name, names, seat), None)
        scores = fields.read("scores", lambda t: headings.by_seat("scores", t, names, seat), None)
        if traits_of(heading.rules).has_table:
            end = turns.follow(heading, typed, mistakes)
            record = cls(heading, end.past, winner, scores)
            record = record if mistakes else replace(record, winner=_winner(record, end, fields))
        else:
            follow = turns.follow_dice if heading.rules.game == "dice" else turns.follow_discards
            record = cls(heading, follow(heading, typed.turns, mistakes), winner, scores)
        if mistakes:
            raise mistakes.error()
        return record

    @classmethod
    def read(cls, path: PathLike) -> Self:
        """Read a record from a file, or raise ValueError naming every line with a mistake.

        Parameters
        ----------
        path
            A text file of up to 1 MB.
        """
        text = read_text(path)
        with concerning(path):
            return cls._parsed(text, as_path(path).parent)

    @classmethod
    def of(
        cls,
        game: Any,
        *,
        seat: int = 0,
        names: Sequence[str] | None = None,
        rivals: Any = None,
        resumable: bool = False,
    ) -> Self:
        """Write down a game as one seat saw it, leaving out the other racks and their draws.

        Parameters
        ----------
        game
            A replay of any of the games, or a `Game`, which need not be over.
        seat
            Whose record it is, from 0.
        names
            A name for each seat. The default is "Seat 0", "Seat 1" and so on.
        rivals
            The built-in strategy that the rivals played, or one for each, beginning with the seat
            after this one. `advise` and `review` then take them to play so. By default they are
            those that played, if built-in strategies made all of the rivals' moves.
        resumable
            Whether to write the seed, so that `resume` can take the game up again. Whoever has the
            seed can work out the hidden tiles.
        """
        replay = game.replay() if hasattr(game, "play") else game
        if not isinstance(getattr(replay, "turns", None), tuple):
            raise ValueError(f"expected a replay or a Game, got {quoted(game)}")
        rules = replay.rules
        seat = whole_number("seat", seat, 0, rules.players - 1)
        heading = _heading_of(replay, _checked_names(names, rules), seat)
        players = getattr(replay, "_players", ())
        if rivals is None and players and all(others := players[seat + 1 :] + players[:seat]):
            rivals = others or None
        if rivals is not None:
            heading = replace(heading, rivals=headings.checked_rivals(rivals, rules))
        if flag("resumable", resumable):
            heading = replace(heading, seed=replay.seed, index=replay.game)
        entries = tuple(_entry_of(turn, rules, seat) for turn in replay.turns)
        return cls(heading, entries, replay.winner, replay.scores or None)

    def resume(self) -> Game:
        """Return the game as it stood after the last turn, from a record that has its seed."""
        rules, own = self.rules, self.seat
        if self.seed is None or not traits_of(rules).has_table:
            raise ValueError(
                "this record cannot be played on, since it does not hold the hidden tiles; that "
                "takes a game with a shared table and a 'seed:' line, as the explorer saves it"
            )
        game = Game(rules, seed=self.seed, index=self._heading.index)
        if sorted(game.racks[own]) != sorted(self._heading.rack):
            raise ValueError(f"seed {self.seed} does not deal this record's rack")
        for number, entry in enumerate(self._entries, 1):
            view = game.view()
            # A rival's own move brings its pace and its memory along.
            asks = entry.seat != own and self.rivals
            rival = self.rivals[(entry.seat - own - 1) % rules.players] if asks else None
            game.play(view.ask(rival) if rival else _move(view, entry))
            if _entry_of(game.replay().turns[-1], rules, own) != entry:
                raise ValueError(f"turn {number} is not what this record's seed and rivals give")
        return game

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write the record to a text file.

        Parameters
        ----------
        path
            The file.
        overwrite
            Whether to replace a file that is already there.
        """
        saved(checked_target(path, overwrite), str(self).encode())

    @property
    def rules(self) -> Rules:
        """The rules of the game."""
        return self._heading.rules

    @property
    def names(self) -> tuple[str, ...]:
        """The players, in turn order."""
        return self._heading.names

    @property
    def seat(self) -> int:
        """The seat whose record this is, from 0."""
        return self._heading.seat

    @property
    def rivals(self) -> tuple[str, ...]:
        """Each rival's strategy, from the next seat on. Empty if the record does not say."""
        return self._heading.rivals

    @property
    def seed(self) -> int | None:
        """The seed of the deal, or None if the record does not say."""
        return self._heading.seed

    def _knowledge(self) -> Iterator[Knowledge]:
        """Yield what the seat knew of a table game: at the deal, and after each turn."""
        return accumulate(self._entries, Knowledge.after, initial=at_the_deal(self._heading))

    def __len__(self) -> int:
        return len(self._entries)

    def __str__(self) -> str:
        written = [*_heading_lines(self._heading), ""]
        for number, entry in enumerate(self._entries, 1):
            written.append(f"{number}. {self.names[entry.seat]} {_actions(entry, self.rules)}")
            if entry.table:
                written.append(f"    table: {entry.table}")
        if self.winner is not None or self.scores is not None:
            written.append("")
        if self.winner is not None:
            written.append(f"winner: {self.names[self.winner]}")
        if self.scores is not None:
            written.append(f"scores: {', '.join(map(str, self.scores))}")
        return "".join(f"{line}\n" for line in written)

    def __repr__(self) -> str:
        return f"<Record: {len(self)} turns of {self.rules}, as {self.names[self.seat]} saw them>"


def as_record(game: Any, seat: int = 0) -> Record:
    """Take a record, its text or its file, or else write down a game as `seat` saw it."""
    if isinstance(game, str) and "\n" in game:
        return Record.parse(game)
    if isinstance(game, str | os.PathLike):
        return Record.read(game)
    return game if isinstance(game, Record) else Record.of(game, seat=seat)


def _checked_names(names: Sequence[str] | None, rules: Rules) -> tuple[str, ...]:
    if names is None:
        return tuple(f"Seat {seat}" for seat in range(rules.players))
    given = () if isinstance(names, str) else tuple(entries.composed(str(name)) for name in names)
    if not len({name.casefold() for name in given}) == len(given) == rules.players:
        raise ValueError(f"names must list {rules.players} different names, got {quoted(names)}")
    for name in given:
        lines.check_name(name)
    return given


def _winner(record: Record, end: Knowledge, fields: headings.Fields) -> int | None:
    """Return the winner that the turns and the scores show, which must be any that is named."""
    named, scores, names = record.winner, record.scores, record.names
    winners = knowledge.possible_winners(end)
    if named is not None and named not in winners:
        shown = " or ".join(names[seat] for seat in winners)
        fields.mistakes.add(fields.given["winner"].line, f"by these turns the winner is {shown}")
    elif named is not None:
        winners = [named]
    if scores is not None:
        with fields.mistakes.at(fields.given["scores"].line):
            winners = knowledge.winners_by_scores(end, scores, winners, names)
    is_settled = end.over and len({seat % end.rules.sides for seat in winners}) == 1
    return winners[0] if is_settled else named


def _move(view: View, entry: Entry) -> object:
    if entry.played:
        return view.move_to(entry.table, take=len(entry.taken) or None)
    if entry.discarded:
        return view.draw(keep=lambda first, second: second if first in entry.discarded else first)
    return None


def _heading_of(replay: Any, names: tuple[str, ...], seat: int) -> Heading:
    """Return the deal of any game's replay, as one seat saw it."""
    rules = replay.rules
    on_table, marker = traits_of(rules).has_table, face_up_field(rules)
    racks = [NO_TILES] * rules.players if rules.game == "dice" else replay.racks
    heading = Heading(
        rules=rules,
        names=names,
        seat=seat,
        rack=in_order(racks[seat], rules),
        sizes=tuple(map(len, racks)),
        table=replay.table if on_table else NO_SETS,
        opened=replay.opened if on_table else (False,) * rules.players,
        face_up=Tiles([getattr(replay, marker)]) if marker else NO_TILES,
    )
    if not on_table or not replay._positions:
        return heading
    first = replay._positions[0]
    start = first.view()
    openings = tuple(own.opening_points for own in first._own_rules)
    openings = openings if set(openings) - {rules.opening_points} else ()
    heading = replace(heading, starter=start.seat, river=start.river, openings=openings)
    return replace(heading, pool=None if start.pool_size == heading.unplaced else start.pool_size)


def _entry_of(turn: Any, rules: Rules, seat: int) -> Entry:
    """Return a turn of any game's replay, as one seat saw it."""
    if rules.game == "dice":
        return Entry(seat=turn.seat, throws=turn.throws)
    if traits_of(rules).has_table:
        failed, hidden, taken, discarded = turn.failed, turn.drawn, turn.taken, turn.discarded
    else:
        hidden, taken = (turn.drawn, NO_TILES) if turn.source == "stock" else (NO_TILES, turn.drawn)
        failed, discarded = False, Tiles([turn.discard])
    return Entry(
        seat=turn.seat,
        failed=failed,
        draws=len(hidden),
        drawn=in_order(hidden, rules) if turn.seat == seat else NO_TILES,
        taken=taken,
        played=in_order(turn.played, rules),
        discarded=discarded,
        table=turn.table if turn.played else NO_SETS,
    )


def _heading_lines(heading: Heading) -> Iterator[str]:
    rules, names = heading.rules, heading.names
    openers = [name for name, opened in zip(names, heading.opened, strict=True) if opened]
    fields = {
        "rules": _rules_text(rules),
        "players": _listed(names),
        "me": names[heading.seat],
        "rivals": ", ".join(heading.rivals),
        "seed": heading.seed is not None
        and f"{heading.seed}{f', game {heading.index}' * bool(heading.index)}",
        "sizes": heading.sizes != usual_sizes(rules) and ", ".join(map(str, heading.sizes)),
        "openings": ", ".join(map(str, heading.openings)),
        "opened": (heading.openings or not starts_opened(rules)) and _listed(openers),
        "starts": heading.starter and names[heading.starter],
        "pool": heading.pool is not None and str(heading.pool),
        "river": heading.river,
        "table": heading.table,
        face_up_field(rules): heading.face_up,
        "rack": heading.rack,
    }
    yield f"rummisim record {entries.VERSION}"
    yield from (f"{name}: {value}" for name, value in fields.items() if value)


def _listed(names: Sequence[str]) -> str:
    """A lone name with a space in it keeps a comma, or it would read as two."""
    return ", ".join(names) + "," * (len(names) == 1 and " " in names[0])


def _rules_text(rules: Rules) -> str:
    switches = tomllib.loads(rules.to_toml())
    parts = [switches.pop("preset")]
    for name, value in switches.items():
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        parts.append(f"{name}=" + text.replace("#", r"\u0023"))  # or it would begin a note
    return ", ".join(parts)


def _actions(entry: Entry, rules: Rules) -> str:
    count = entry.draws if entry.draws > 1 or rules.draw == "until_playable" else ""
    discard = "puts {} in the river" if traits_of(rules).has_table else "discards {}"
    actions = [
        "runs out of time" * entry.failed,
        f"draws {entry.drawn or count}".strip() * bool(entry.draws),
        f"takes {entry.taken}" * bool(entry.taken),
        f"plays {entry.played}" * bool(entry.played),
        discard.format(entry.discarded) * bool(entry.discarded),
        *(f"rolls {throw}" for throw in entry.throws),
    ]
    return ", ".join(filter(None, actions)) or "passes"
