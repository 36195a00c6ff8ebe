"""The words that a record's turns are told in."""

import re
from collections.abc import Sequence

from rummisim.records.names import OWN_NAMES, find_name, folded

Actions = list[tuple[str, str]]  # each with the text that follows its verb

_GO = r"(?:go(?:es)?|went|c[oa]mes?)"
# Where two begin alike, the longer comes first.
_ACTIONS = {
    "failed": r"(?:runs?|ran) out of time",
    "stuck": r"(?:can['’]?t|can ?not|could(?:n['’]t| not)) (?:play|go|open)",
    "draws": r"draws?|drew",
    "takes": r"takes?|took",
    "picks": r"pick(?:s|ed)?(?: up)?",
    "plays": r"(?:plays?|played|lays?|laid|melds?|melded)(?: down| out| off)?|puts? down"
    rf"|open(?:s|ed)?(?: with)?|{_GO} down(?: with)?",
    "adds": r"adds?|added|places?|placed",
    "extends": r"extend(?:s|ed)?",
    "puts": r"puts?",
    "discards": r"discards?|discarded",
    "passes": r"pass(?:es|ed)?",
    "rolls": r"(?:re)?roll(?:s|ed)?",
    "out": rf"(?:{_GO}|is|am|to go) out",
    "wins": r"(?:wins?|won)(?: the game)?",
    "starts": rf"starts?|started|begins?|began|{_GO} first",
    "table": r"table(?<!the table)(?: now| is)*|the table(?= ?:| is| now)(?: now| is)*",
}
_ACTION = re.compile(
    "|".join(rf"\b(?P<{name}>{words})\b" for name, words in _ACTIONS.items()), re.I
)
_LEAD_IN = re.compile(r"[\s,;:–—-]*(?:(?:then|also|finally|has to|had to|have to|must) )?", re.I)
_FILLER = re.compile(
    r"\bin(?:to)? the river\b|\bthe trump\b|\bagain\b|^ with\b|(?:\b(?:and|then|so|also)\W*)+$",
    re.I,
)
_NEXT_TURN = re.compile(r"(?:[;.,]|(?<= )and|(?<= )then) (?:then )?")
_WORD_END = re.compile(r"(?<=\S)(?=[\s,;:–—-]|$)")
_LONGEST_NAME = 200
# Not the "to" of "red 3 to 5".
_TO = re.compile(r"\bto\b(?! \d+(?:$|,| to\b| on| and\b))", re.I)


def begins_with_verb(text: str) -> bool:
    return bool(_ACTION.match(text))


def has_verb(text: str) -> bool:
    return bool(_ACTION.search(text))


def mover_of(text: str, names: Sequence[str]) -> tuple[str, str] | None:
    """Return the player that `text` begins with, and the rest, if that begins with a verb."""
    ends = [found.start() for found in _WORD_END.finditer(text[:_LONGEST_NAME])]
    for end in reversed(ends):
        lead_in = _LEAD_IN.match(text, end)
        if lead_in and _ACTION.match(text, lead_in.end()):
            name = text[:end]
            if folded(name) in OWN_NAMES or find_name(name, names) is not None:
                return name, text[lead_in.end() :]
    return None


def turns_in(text: str, names: Sequence[str]) -> list[tuple[str, Actions]]:
    """Return who did what in "Ann draws; Bob plays R3-5". A stranger's name ends at a verb."""
    if not (mover := mover_of(text, names)):
        verb = _ACTION.search(text, 1)
        name = text[: verb.start()].strip(" ,;:-–") if verb else ""
        return [(name, _actions(text[verb.start() :]))] if verb and name else []
    turns, (name, rest), start = [], mover, 0
    for gap in _NEXT_TURN.finditer(rest):
        if gap.start() > start and (mover := mover_of(rest[gap.end() :], names)):
            turns.append((name, _actions(rest[start : gap.start()])))
            name, start = mover[0], len(rest) - len(mover[1])
    return [*turns, (name, _actions(rest[start:]))]


def _actions(text: str) -> Actions:
    verbs = list(_ACTION.finditer(text))
    ends = [verb.start() for verb in verbs[1:]] + [len(text)]
    actions = []
    for verb, end in zip(verbs, ends, strict=True):
        action, words = str(verb.lastgroup), text[verb.end() : end]
        if action != "table":
            words = _FILLER.sub("", words.replace("\n", " "))
        words = words.strip(" \n,;:.!")
        if action == "extends" and (parts := re.fullmatch(r"(.+) (?:with|by) (.+)", words, re.I)):
            action, words = "plays", f"{parts[2]} on {parts[1]}"
        elif action == "adds" or (action == "puts" and re.search(r"\bon(to)?\b", words, re.I)):
            action, words = "plays", _TO.sub("on", words)
        elif action in ("out", "wins") and text[verb.end() :].lower().startswith(" with"):
            # To "come out" is to open, and to "go out" is to finish.
            actions += [] if verb[0].lower().startswith("c") else [(action, "")]
            action = "plays"
        actions.append((action, words))
    return actions
