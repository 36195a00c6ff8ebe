"""Dealing a saved game again from its seed, and playing it up to where it was left."""

from collections.abc import Sequence

from rummisim.games.game import Game
from rummisim.games.view import View
from rummisim.records import writer
from rummisim.records.entries import Entry, Heading
from rummisim.rules.traits import traits_of


def resumed(heading: Heading, entries: Sequence[Entry]) -> Game:
    rules, own = heading.rules, heading.seat
    if heading.seed is None or not traits_of(rules).has_table:
        raise ValueError(
            "this record cannot be played on, since it does not hold the hidden tiles; that takes "
            "a game with a shared table and a 'seed:' line, as the explorer saves it"
        )
    game = Game(rules, seed=heading.seed, index=heading.index)
    if sorted(game.racks[own]) != sorted(heading.rack):
        raise ValueError(f"seed {heading.seed} does not deal this record's rack")
    for number, entry in enumerate(entries, 1):
        view = game.view()
        # A rival's own move brings its pace and its memory along.
        asks = entry.seat != own and heading.rivals
        rival = heading.rivals[(entry.seat - own - 1) % rules.players] if asks else None
        game.play(view.ask(rival) if rival else _move(view, entry))
        if writer.entry_of(game.replay().turns[-1], rules, own) != entry:
            raise ValueError(f"turn {number} is not what this record's seed and rivals give")
    return game


def _move(view: View, entry: Entry) -> object:
    if entry.played:
        return view.move_to(entry.table, take=len(entry.taken) or None)
    if entry.discarded:
        return view.draw(keep=lambda first, second: second if first in entry.discarded else first)
    return None
