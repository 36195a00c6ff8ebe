"""What kind of game some rules describe: all that code outside a game's family may ask of it."""

from dataclasses import dataclass, replace
from typing import Literal

from rummisim.rules import Rules


@dataclass(frozen=True, kw_only=True)
class Traits:
    family: Literal["table", "discards", "dice"]  # whose engine plays it
    opens: bool = True  # players make an opening
    blocks: bool = True  # a game can end with nobody going out
    has_racks: bool = True
    has_indicator: bool = False  # which names the wild tile; and seat 0 is dealt one tile more
    has_fixed_sum: bool = False  # every game's scores add up to the same
    counts_down: bool = False  # a match starts everyone with points to lose
    standing: Literal["rack_size", "distance", "score"] = "rack_size"  # what shows the lead
    adviser: str = "rs.simulate"  # where to send a user who asks about one position

    @property
    def has_table(self) -> bool:
        """Whether there is a table to rearrange, and so a solver, advice and handicaps."""
        return self.family == "table"


_OKEY = Traits(family="discards", has_indicator=True, adviser="rs.okey_hand")
_DICE = Traits(family="dice", has_racks=False, standing="score", adviser="rs.dice.solve")
_TRAITS = {
    "rummikub": Traits(family="table", has_fixed_sum=True, adviser="rs.solve"),
    "okey": replace(_OKEY, opens=False, counts_down=True, standing="distance"),
    "okey101": _OKEY,
    "american": Traits(family="discards", has_fixed_sum=True),
    "international": Traits(family="discards"),
    "dice": replace(_DICE, opens=False, blocks=False),
}


def traits_of(rules: Rules) -> Traits:
    traits = _TRAITS[rules.game]
    is_one_sided = rules.draw_penalty or rules.unopened_shared or rules.scoring == "count"
    return replace(traits, has_fixed_sum=False) if is_one_sided else traits


def check_has_table(rules: Rules, what: str, *, instead: str = "") -> None:
    """Refuse rules under which `what` has no meaning, and say what to use."""
    if not (traits := traits_of(rules)).has_table:
        raise ValueError(
            f"{what} needs a table to rearrange; for {rules.game} use {instead or traits.adviser}"
        )
