"""The rules as kernels read them: one record of whole numbers."""

from dataclasses import fields

import numpy as np

from rummisim._core import switches
from rummisim._core.compiler.jit import Record

MAX_PLAYERS = 8
MAX_COLORS = 6
MAX_VALUES = 13
MAX_COPIES = 4
MAX_JOKERS = 8
MAX_TILES = MAX_COLORS * MAX_VALUES * MAX_COPIES + MAX_JOKERS
MIN_SET = 3

_SWITCHES = {switch.name: switch.metadata for switch in fields(switches.Switches)}
CHOICES = {
    name: {choice: code for code, choice in enumerate(declared["choices"])}
    for name, declared in _SWITCHES.items()
    if "choices" in declared
}
NUMBERS = (*(name for name in _SWITCHES if name not in CHOICES), "starts_opened")
NONE_AS = {name: declared["none"] for name, declared in _SWITCHES.items() if "none" in declared}
# `keeps_layout` is true where the solver must see the table as it lies, and not just its tiles.
RULES = np.dtype([(name, np.int64) for name in (*NUMBERS, *CHOICES, "keeps_layout")], align=True)
Rules = Record

ANY_SETS, SINGLE_SET, SINGLE_RUN = CHOICES["opening_sets"].values()
NO_WRAP, ACE_HIGH, FULL_WRAP = CHOICES["wrap"].values()
FEWEST_TILES, LOWEST_VALUE = CHOICES["blocked_winner"].values()
FULL_SCORES, DIFFERENCE_SCORES = CHOICES["blocked_scoring"].values()
VALUE_SCORING, COUNT_SCORING, WIN_SCORING = CHOICES["scoring"].values()
FREE_JOKERS, REPLACE, RACK_ONLY, LOCKED, NEW_SET = CHOICES["joker_rule"].values()
NEVER, EMPTY_POOL, ALWAYS = CHOICES["must_play"].values()
SINGLE_DRAW, RIVER, UNTIL_PLAYABLE = CHOICES["draw"].values()
UNLIMITED = switches.UNLIMITED  # for `max_disturbed`; the other limits are 0 when there is none
