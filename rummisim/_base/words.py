"""Names and numbers as a reader wants them, for figures and tables."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

_PRESETS = {
    "nz": "New Zealand",
    "xp": "XP box",
    "double": "Two boxes",
    "cards": "Playing cards",
    "mso": "Mind Sports Olympiad",
    "okey101": "Okey 101",
    "dice": "Dice game",
}
# A switch has one pattern for all its values, or words for some of them, or both.
_SWITCHES: dict[str, str] = {
    "players": "{} players",
    "players=1": "1 player",
    "colors": "{} colours",
    "values": "numbers up to {}",
    "copies": "{} of each tile",
    "jokers": "{} jokers",
    "jokers=0": "no jokers",
    "jokers=1": "1 joker",
    "rack_size": "racks of {}",
    "dealt_jokers": "{} jokers dealt to each",
    "dealt_jokers=1": "a joker dealt to each",
    "redeal_pairs": "redeal with {} pairs",
    "redeal_pairs=0": "no redeals",
    "opening_points": "open with {} points",
    "opening_points=0": "start already opened",
    "opening_points=1": "open with any set",
    "opening_points=least": "no opening minimum",
    "opening_sets=any": "several sets may open",
    "opening_sets=single": "open with one set",
    "opening_sets=run": "open with a run",
    "opening_jokers=True": "jokers may open",
    "opening_jokers=False": "no joker in the opening",
    "table_on_opening_turn=True": "use the table when opening",
    "table_on_opening_turn=False": "no table when opening",
    "joker_rule=free": "jokers move freely",
    "joker_rule=replace": "jokers must be replaced",
    "joker_rule=rack_only": "jokers freed from the rack only",
    "joker_rule=locked": "sets with jokers are locked",
    "joker_rule=new_set": "a freed joker joins a rack tile",
    "joker_both_colors=True": "both colours to free a joker",
    "joker_penalty": "a joker costs {}",
    "wrap=none": "runs do not wrap",
    "wrap=ace_high": "a 1 may follow the top number",
    "wrap=full": "runs wrap around",
    "must_play=never": "free to hold back",
    "must_play=empty_pool": "must play once the pool is empty",
    "must_play=always": "must play if able",
    "draw=single": "draw from the pool",
    "draw=river": "draw from a river",
    "draw=until_playable": "draw until able to play",
    "last_round=True": "a last round on an empty pool",
    "blocked_winner=fewest_tiles": "fewest tiles wins if blocked",
    "blocked_winner=lowest_value": "lowest rack wins if blocked",
    "blocked_scoring=difference": "score differences if blocked",
    "unopened_penalty=True": "a penalty for not opening",
    "scoring=value": "score tiles' values",
    "scoring=count": "score the count of tiles",
    "scoring=win": "score wins only",
    "match_rank": "matches ranked by {}",
    "max_disturbed": "break up to {} sets",
    "max_disturbed=0": "no set may be broken",
    "max_disturbed=1": "break up to 1 set",
    "max_disturbed=None": "free rearranging",
    "failure_penalty": "draw {} after a failed try",
    "cards=True": "playing cards",
    "twist=True": "Twist jokers",
    "grid=True": "crossword table",
    "french_rearrange=False": "a fixed crossword",
    "turn_seconds": "{}-second turns",
    "turn_seconds=None": "no clock",
    "rack_limit": "must play from {} tiles up",
    "rack_limit=None": "no rack limit",
    "draw_penalty": "a needless draw costs {}",
    "draw_count": "draw {} at a time",
    "max_rounds": "at most {} rounds",
    "max_rounds=None": "no round limit",
    "win_bonus": "a win earns {} more",
    "loss_cap": "a rack costs at most {}",
    "loss_cap=None": "no cap on losses",
    "partners=True": "partners",
    "play_on=True": "play on for places",
    "unopened_shared=True": "others gain an unopened rack's value",
    "strict_wins=True": "strict conditions for winning",
    "palette": "colours {}",
    "game": "the game {}",
    "hands": "hands {}",
    "dice_layout": "dice {}",
}
# Under these an opening has conditions even if it needs no points.
_STRICT_OPENINGS = {"opening_sets=single", "opening_sets=run", "vatikan"}
_STRICT_OPENINGS |= {"okey101", "american", "international"}
_COLUMNS = {
    "won": "Win rate",
    "turns": "Turns per game",
    "rounds": "Rounds per game",
    "minutes": "Minutes per game",
    "blocked": "Blocked games",
    "no_winner": "Games without a winner",
    "score": "Mean score",
    "opening_round": "Round of opening",
    "lead_change": "Turns that change the lead",
    "long_game": "Turns in a long game",
    "seat_gap": "Gap between seats' win rates",
    "hoarding": "A hoarder's fair shares of wins",
    "skill": "An expert's fair shares of wins",
    "max_disturbed": "Most sets broken in a turn",
    "turn_seconds": "Seconds per turn",
    "colors": "Colours",
    "opens_at_once": "Opens on the first turn",
    "first_seat": "First seat's edge",
    "fair_shares": "Fair shares of the wins",
    "won_gain": "Gain in win rate",
    "score_gain": "Gain in score",
    "statistic": "",
    "arm": "",
}
SHARES = {"won", "win_rate", "blocked", "no_winner", "opens_at_once", "comebacks", "lead_change"}
SHARES |= {"seat_gap", "chance", "completion", "first_player_advantage"}
SHARES |= {"first_seat", "never_opens", "won_gain", "win_rate_gain"}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_SIGNIFICANT = 3
_MOST_STEPS = 40  # of the last digit in a margin: ±3.9, but ±4


def printable(text: object) -> str:
    """Return text that SVG can hold and a font can draw."""
    return _NOT_IN_XML.sub("\ufffd", str(text).replace("\r\n", "\n").replace("\t", " "))


def listed(words: Iterable[str]) -> str:
    """Write "a, b and c"."""
    *others, last = [*words] or [""]
    return " and ".join(filter(None, [", ".join(others), last]))


def column_in_words(column: object) -> str:
    text = str(column)
    return _COLUMNS.get(text, _capitalised(text.replace("_", " ")))


def rules_in_words(label: object, presets: Iterable[str] = (), played: str = "") -> str:
    """Spell out a label such as "xp, jokers=0". Any other label is returned as it is.

    `played` is the label of the whole rules, where `label` names only a change to them.
    """
    words, known = [], {*presets}
    parts = str(label).split(", ")
    whole = {*parts, *played.split(", ")}
    if whole & _STRICT_OPENINGS and "opening_sets=any" not in whole:
        parts = [re.sub(r"^opening_points=[01]$", "opening_points=least", part) for part in parts]
    for part in parts:
        name, equals, value = part.partition("=")
        if part in known:
            words.append(_PRESETS.get(part, part.replace("_", " ")))
        elif equals and (pattern := _SWITCHES.get(part) or _SWITCHES.get(name)):
            words.append(pattern.format(value))
        elif equals and any(key.partition("=")[0] == name for key in _SWITCHES):
            words.append(f"{name.replace('_', ' ')}: {'off' if value == 'False' else value}")
        else:
            return str(label)
    changes_only = parts[0] == "standard" and len(parts) > 1
    return _capitalised(", ".join(words[changes_only:]))


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


@dataclass(frozen=True)
class Numbers:
    """How the values of one figure or column are written."""

    is_share: bool
    is_difference: bool
    decimals: int = 0

    @property
    def scale(self) -> int:
        return 100 if self.is_share else 1

    @property
    def unit(self) -> str:
        return "percentage points" if self.is_share and self.is_difference else ""

    def suited_to(self, values: Iterable[float], margins: Iterable[float] = ()) -> "Numbers":
        """Keep three digits of the largest value, but no more than two of the usual margin."""
        given = (np.abs(np.fromiter(each, np.float64)) for each in (values, margins))
        sizes, widths = (each[np.isfinite(each)] * self.scale for each in given)
        largest = max(sizes.max(initial=0), widths.max(initial=0))
        are_whole = not widths.any() and np.allclose(sizes, sizes.round(), 0, 1e-9 * largest)
        if not largest or are_whole:
            return Numbers(self.is_share, self.is_difference)
        decimals = _SIGNIFICANT - 1 - math.floor(math.log10(largest))
        if widths.any():
            usual = np.median(widths[widths > 0])
            decimals = min(decimals, math.ceil(-math.log10(usual / _MOST_STEPS)) - 1)
        if self.is_share and largest >= 1:
            decimals = min(decimals, 1)
        return Numbers(self.is_share, self.is_difference, max(0, decimals))

    def value(self, value: float) -> str:
        if not math.isfinite(value):
            return ""
        rounded = round(value * self.scale, self.decimals) + 0
        sign = "+" if self.is_difference and rounded else ""
        text = f"{rounded:{sign},.{self.decimals}f}".replace("-", "−")
        if self.is_share and not self.is_difference:
            # Neither a rare event nor a near certainty may be rounded into a certainty.
            step = 10.0**-self.decimals
            if 0 < value < 1 and rounded in (0, 100):
                text = f"<{step:.{self.decimals}f}" if not rounded else f">{100 - step:g}"
            return f"{text}%"
        return text

    def margin(self, margin: float) -> str:
        """Write a half-width, rounded up if it would otherwise vanish."""
        if not math.isfinite(margin):
            return ""
        least = 10.0**-self.decimals if margin else 0
        return f"±{max(margin * self.scale, least):,.{self.decimals}f}"

    def tick(self, value: float, _position: object = None) -> str:
        rounded = round(value * self.scale, 9) + 0
        text = f"{rounded:{'+' * bool(self.is_difference and rounded)},.9g}".replace("-", "−")
        return text + "%" * (self.is_share and not self.is_difference)
