"""The dice game: what a roll scores, what to reroll, and the odds."""

from rummisim._base.checks import whole_number
from rummisim._core.dice.scores import DICE
from rummisim.games.dice.advice import Advice, advise
from rummisim.games.dice.dice_engine import check_player
from rummisim.games.dice.dice_view import View
from rummisim.games.dice.odds import Odds, exact_odds
from rummisim.games.dice.rolls import Roll, read_roll
from rummisim.games.dice.tables import REROLLS
from rummisim.games.strategies import Strategy, as_player
from rummisim.positions.notation import TilesLike, parse_tiles
from rummisim.rules import Rules, RulesLike, as_rules
from rummisim.tiles import Tiles

__all__ = ["Advice", "Odds", "Roll", "View", "odds", "score", "solve"]


def score(roll: TilesLike) -> Roll:
    """Return the best reading of any nine tiles, whatever dice they are on.

    Parameters
    ----------
    roll
        Nine tiles, such as "R3-5 B5 K5 O1 O9 K12 J".

    Examples
    --------
    >>> print(score("R3-5 B5 K5 O1 O9 K12 B13"))
    6 points: R3 R4 R5, R5 B5 K5
    """
    return read_roll(_nine(roll))


def solve(roll: TilesLike, *, rerolls: int = REROLLS, rules: RulesLike = "dice") -> Advice:
    """Return a roll's score, and the reroll with the highest mean score when `rerolls` are left.

    The tiles may come in any order, but with a reroll left the dice must be able to show them.

    Parameters
    ----------
    roll
        Nine tiles, such as "R3-5 B5 K5 O1 O9 K12 J".
    rerolls
        How many are left, from 0 to 2.
    rules
        The preset "dice", or rules with a `dice_layout` of your own.

    Examples
    --------
    >>> print(solve("R1-8 K1", rerolls=1))
    8 points: R1 R2 R3 R4 R5 R6 R7 R8
    With 1 reroll left, keep R1 R2 R3 R4 R5 R6 R7 R8 and reroll K1: 13.67 points on average
    """
    layout = _dice_rules(rules).dice_layout
    return advise(_nine(roll), whole_number("rerolls", rerolls, 0, REROLLS), layout)


def odds(strategy: str | Strategy = "expert", *, rules: RulesLike = "dice") -> Odds:
    """Return the exact distribution of a built-in strategy's score, and its odds of each bonus.

    Parameters
    ----------
    strategy
        "expert", "greedy" or "random".
    rules
        The preset "dice", or rules with a `dice_layout` of your own.

    Examples
    --------
    >>> round(1 / odds("random").bonuses["run_of_nine"])
    132601
    """
    player = as_player(strategy)
    if not isinstance(player, Strategy):
        raise ValueError("exact odds are for the built-in strategies; for a bot, use simulate")
    check_player(player)
    return exact_odds(_dice_rules(rules), player.name)


def _nine(roll: TilesLike) -> Tiles:
    tiles = parse_tiles(roll, as_rules("standard"))
    if len(tiles) != DICE:
        raise ValueError(f"a roll has {DICE} dice, got {len(tiles)}")
    return tiles


def _dice_rules(given: RulesLike) -> Rules:
    rules = as_rules(given)
    if rules.game != "dice":
        raise ValueError(f"{rules} is not played with dice; start from the preset 'dice'")
    return rules
