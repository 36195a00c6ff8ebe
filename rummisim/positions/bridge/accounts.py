"""Asking the classifier what a play did to each set."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rummisim._core.techniques import MAX_PLACES, NO_SET, PLAY, explain
from rummisim.positions.bridge.conversion import pack_layout
from rummisim.positions.bridge.memory import new_records
from rummisim.positions.techniques import names_of
from rummisim.tiles import Table, Tile, Tiles


class Fate(NamedTuple):
    """What became of an old set."""

    techniques: tuple[str, ...]
    heir: int | None  # the new set that carries it on
    shares: dict[int, Counter[Tile]]  # the tiles that each new set has from it


class Account(NamedTuple):
    techniques: tuple[str, ...]
    sets_apart: int
    fates: list[Fate]


def account_of(before: Sequence[Tiles], after: Sequence[Tiles]) -> Account:
    """Return the simplest account of how some sets became others, which hold all their tiles."""
    if sum(map(len, before)) > MAX_PLACES:
        raise ValueError(f"a table's sets hold at most {MAX_PLACES} tiles")
    play = new_records(PLAY)[0]
    pack_layout(play["before"], Table(before), is_plain=True)
    pack_layout(play["after"], Table(after), is_plain=True)
    explain(play)
    account = play["account"]
    changed = account["new"]["index"][: account["new_count"]].tolist()
    targets = account["targets"][: account["places"]].tolist()
    olds = account["old"][["index", "first", "heir", "names"]][: account["old_count"]].tolist()
    fates = {}
    for index, first, heir, names in olds:
        shares: dict[int, Counter[Tile]] = {}
        for tile, target in zip(before[index], targets[first:], strict=False):
            if target < len(changed):
                shares.setdefault(changed[target], Counter())[tile] += 1
        fates[index] = Fate(names_of(names), None if heir == NO_SET else changed[heir], shares)
    unchanged = {new: sorted(tiles) for new, tiles in enumerate(after) if new not in changed}
    for index, tiles in enumerate(before):
        if index not in fates:
            heir = next((new for new, same in unchanged.items() if same == sorted(tiles)), None)
            unchanged.pop(heir, None)  # type: ignore[arg-type]
            fates[index] = Fate((), heir, {} if heir is None else {heir: Counter(tiles)})
    in_order = [fates[index] for index in range(len(before))]
    return Account(names_of(int(account["techniques"])), int(account["sets_apart"]), in_order)
