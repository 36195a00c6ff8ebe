"""Cutting a record's text into fields and turns, without yet asking what they mean."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import NamedTuple

from rummisim._base.checks import one_of, quoted
from rummisim.records import entries
from rummisim.records.entries import OWN_NAMES, VERSION, Mistakes, composed, find_name, folded
from rummisim.tiles.grammar import only_tile_words
from rummisim.tiles.vocabulary import CARD_GRAMMAR, LONG_COLOR, NUMBER_WORDS

MAX_LINES, MAX_LINE = 20_000, 20_000
_START = 240  # characters, which hold any name and its verb
_RESERVED = (
    *("rules", "players", "rack", "sizes", "opened", "indicator", "trump"),
    *("table", "starts", "river", "pool", "openings", "winner", "scores"),
)
FIELDS = (*_RESERVED, "me", "rivals", "seed")
_OTHER_NAMES = {
    "rack": "(?:my |starting |opening )*(?:hand|rack|tiles|cards)|dealt",
    "scores": "(?:final )?(?:scores?|results?|points)",
    "players": "(?:turn |playing )?order|player",
    "starts": "start|starter|first(?: player)?",
    "rules": "rule|preset|variant",
    "table": "board|table (?:now|after)",
    "note": "title|date|day|time|place|venue|where|when|event|game|notes?|comments?",
}
_VERSION = re.compile(r"rummisim record\W*(?:version)?\W*(\d{1,9})\W*", re.I)
_FIELD = re.compile(r"([^\W\d]+(?: [^\W\d]+){0,2}) ?[:=] ?(.*)", re.S)
_NUMBER = "|".join(NUMBER_WORDS)
_NUMBERING = re.compile(
    rf"[\W_]*(?:round|turn|move) ?(?:\d+|{_NUMBER})\b[\W_]*"
    r"|\d+ ?[.):]? |\d+[.):](?=.)|[-*•] |then,? ",
    re.I,
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = rf"\d{{4}}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{{2,4}}|\d\d?\w* {_MONTH}|{_MONTH} \d\d?\w*"
_DECORATION = re.compile(
    rf"[-=_~.–— ]+|\*{{3,}}|\W*(?:turns|moves|set-?up|the end|end|game over)\W*"
    rf"|(?:[a-z]+day,? )?(?:{_DATE})(?:,? \d{{4}})?",
    re.I,
)
# Presets whose names are no ordinary words.
_ABOUT_RULES = re.compile(r"\b(?:rules|sabra|twist|okey|xp|nz|mso|pressman|vatikan)\b", re.I)
_A_TILE = re.compile(r"\b[rbko]\d\d?\b", re.I)
_NOTE = re.compile(r"(?:^|\s)#")
_TILE_NUMBER = re.compile(rf"\d+(?:(?:[\s,#-]|and)+\d+)* ?{CARD_GRAMMAR.any_color}\b|\d+,? #\d")
_COLOR_BEFORE = re.compile(rf"\b(?:{LONG_COLOR}):?(?: #\d+,?)*$")
_UNFINISHED = re.compile(r"(?:[,:-]|\b(?:and|on|onto|to|with))$", re.I)
_GOES_ON = re.compile(r"[(,]|(?:and|on|onto|to|with)\b", re.I)
_INVISIBLE = re.compile("[\ufeff\u200b-\u200f\u2060\x1a]")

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


class Field(NamedTuple):
    text: str
    line: int


@dataclass
class TypedTurn:
    """Who moved and what they did. A line that could not be read has no actions."""

    name: str
    actions: Actions
    line: int
    table: Field | None = None


@dataclass
class TypedRecord:
    fields: dict[str, Field] = field(default_factory=dict)
    turns: list[TypedTurn] = field(default_factory=list)


def cut(text: str, mistakes: Mistakes) -> TypedRecord:
    typed, lines = TypedRecord(), list(_lines(text))
    # The names come first, since "Drew" would otherwise be a verb.
    fields = (_as_field(line.text) for line in _unwrapped(lines, ()))
    listed = next((value for name, value in fields if name == "players"), "")
    names = [name.removesuffix("(me)").strip() for name in entries.listed_names(listed)]
    notes = []
    for line in _unwrapped(lines, names):
        with mistakes.at(line.line):
            if _add_line(typed, line, names):
                notes.append(line)
    for note in notes if "rules" not in typed.fields else ():
        if _ABOUT_RULES.search(note.text):
            mistakes.add(note.line, "if this names the rules, give them in a line 'rules: ...' too")
    return typed


def check_name(name: str) -> None:
    if name.casefold() in _RESERVED or not re.fullmatch(r"[^\W\d][^:=#,;]{0,199}", name):
        raise ValueError(
            f"{quoted(name)} cannot be a player's name: a name begins with a letter, has none of "
            ": = # , ; and is not one of the heading's own words"
        )


def _lines(text: str) -> Iterator[tuple[int, int, str]]:
    """Yield each line's number, its indentation, and its text without any note."""
    lines = re.split(r"\r\n|[\r\n]", text)
    if len(lines) > MAX_LINES or max(map(len, lines)) > MAX_LINE:
        raise ValueError(f"a record has at most {MAX_LINES:,} lines of {MAX_LINE:,} characters")
    for number, line in enumerate(lines, 1):
        plain = _without_note(composed(_INVISIBLE.sub("", line)))
        if (version := _VERSION.fullmatch(plain)) and int(version[1]) != VERSION:
            raise ValueError(
                f"line {number}: this is a record of version {version[1]}, and this rummisim reads "
                f"version {VERSION}; a newer rummisim may read it"
            )
        if plain and not version and not _DECORATION.fullmatch(plain):
            yield number, len(line) - len(line.lstrip()), plain


def _without_note(line: str) -> str:
    """Cut at a # after a space, unless that is a tile's, as in "#9 red" and "red #9"."""
    for mark in _NOTE.finditer(line):
        before, after = line[: mark.start()], line[mark.end() :]
        is_tile = re.match(r"(?:1[0-3]|0?[1-9])(?![0-9]|st|nd|rd|th)", after) and (
            _TILE_NUMBER.match(folded(after[:80])) or _COLOR_BEFORE.search(folded(before[-80:]))
        )
        if not is_tile or not (before or only_tile_words(after)):
            return before
    return line


def _unwrapped(lines: Sequence[tuple[int, int, str]], names: Sequence[str]) -> Iterator[Field]:
    """Join each line that only continues the one before it."""
    text, first, last, depth = "", 0, 0, 0
    for number, indentation, line in lines:
        indented, adjoins, last = indentation > depth, number == last + 1, number
        may_continue = 0 < len(text) < MAX_LINE and (indented or adjoins)
        if may_continue and _continues(text, line, indented, names):
            text += "\n" + re.sub("^[-•] ", "", line)
            continue
        if text:
            yield Field(text, first)
        text, first, depth = line, number, indentation
    if text:
        yield Field(text, first)


def _continues(text: str, line: str, indented: bool, names: Sequence[str]) -> bool:
    start, end = text[:_START], text[-_START:]
    name, rest = _as_field(start)[0], _unnumbered(line)
    if name in ("scores", "sizes", "openings") and re.fullmatch(r"me ?[:=] ?\W?\d+", line, re.I):
        return True
    if not rest or _as_field(line)[0] or _mover_of(rest, names) or _as_table(line):
        return False
    if name in ("scores", "sizes", "openings") and re.search(r"\d$", line):
        return True
    if name == "note" or not (name or _ACTION.search(start)):
        return False
    if _ACTION.match(rest) and not name:
        return indented or rest != line or bool(_UNFINISHED.search(end))
    is_open = _UNFINISHED.search(end) and not _ACTION.search(line)
    is_tiles = only_tile_words(line) and not re.fullmatch(r"\d+[.):]", line)
    return bool(is_open or is_tiles or _GOES_ON.match(line))


def _unnumbered(line: str) -> str:
    for _ in range(2):  # as in "- Round 2: 4. Ann draws"
        line = line[found.end() :] if (found := _NUMBERING.match(line)) else line
    return line


def _as_field(line: str) -> tuple[str, str]:
    """Return a field's proper name and its text, or two empty strings."""
    if named := _FIELD.fullmatch(re.sub("^[-*•] ", "", line)):
        given = named[1].lower()
        known = (name for name, words in _OTHER_NAMES.items() if re.fullmatch(words, given))
        if name := given if given in FIELDS else next(known, ""):
            return name, named[2].strip()
    return "", ""


def _as_table(line: str) -> re.Match[str] | None:
    return re.fullmatch(r"(?:the )?table\b(?: is| now)*[ :]*(.*)", _unnumbered(line), re.I | re.S)


def _add_line(typed: TypedRecord, line: Field, names: Sequence[str]) -> bool:
    """Add a field or some turns. Return whether the line is instead a title or a note."""
    (name, value), text = _as_field(line.text), _unnumbered(line.text)
    # A player may be called Hand, and "me: Drew" is a field, while "me: draws R5" is a turn.
    names_me = name == "me" and find_name(value, names) is not None
    is_turn = bool(_mover_of(text, names)) and not names_me
    if name == "note" and not is_turn:
        return True
    if name and not is_turn:
        _add_field(typed, name, Field(value, line.line))
    elif table := _as_table(text):
        _add_field(typed, "table", Field(table[1], line.line))
    elif text and not is_turn and not typed.turns and _is_title(text, typed):
        return True
    elif text:
        _add_turns(typed, Field(text, line.line), names)
    return False


def _is_title(text: str, typed: TypedRecord) -> bool:
    """A title stands above the heading, and is not what a slip has made of one of its lines."""
    named = _FIELD.fullmatch(text)
    is_slip = named and (typed.fields or get_close_matches(named[1].lower(), FIELDS, cutoff=0.7))
    if named and is_slip and not _ACTION.search(named[2]):
        one_of("field", named[1], FIELDS)
    return not (typed.fields or _A_TILE.search(text) or text.split()[0].lower() in _RESERVED)


def _add_turns(typed: TypedRecord, line: Field, names: Sequence[str]) -> None:
    turns = _turns_in(line.text, names)
    if not turns:
        if typed.fields:
            typed.turns.append(TypedTurn("", [], line.line))
        raise ValueError(
            f"cannot read {quoted(line.text)}; a turn is a name and then draws, plays or passes, "
            "as in 'Ann plays R3-5', and a note begins with #"
        )
    for name, actions in turns:
        table = Field(actions.pop()[1], line.line) if actions[-1][0] == "table" else None
        said = {action if not words else "" for action, words in actions}
        is_ending = said and said <= {"out", "wins"}
        moved_last = typed.turns and folded(typed.turns[-1].name) == folded(name)
        if said == {"starts"}:
            _add_field(typed, "starts", Field(name, line.line))
        elif is_ending and "out" in said and moved_last:
            typed.turns[-1].actions += actions
        elif is_ending:
            _add_field(typed, "winner", Field(name, line.line))
        else:
            typed.turns.append(TypedTurn(name, actions or [("table", "")], line.line))
        if table:
            _add_field(typed, "table", table)


def _add_field(typed: TypedRecord, name: str, given: Field) -> None:
    if name == "table" and typed.turns:
        if typed.turns[-1].table:
            raise ValueError("this turn already has its table")
        typed.turns[-1].table = given
    elif name in typed.fields and folded(typed.fields[name].text) != folded(given.text):
        raise ValueError(f"{name} was already given on line {typed.fields[name].line}")
    else:
        typed.fields[name] = given


def _mover_of(text: str, names: Sequence[str]) -> tuple[str, str] | None:
    """Return the player that `text` begins with, and the rest, if that begins with a verb."""
    ends = [found.start() for found in _WORD_END.finditer(text[:_LONGEST_NAME])]
    for end in reversed(ends):
        lead_in = _LEAD_IN.match(text, end)
        if lead_in and _ACTION.match(text, lead_in.end()):
            name = text[:end]
            if folded(name) in OWN_NAMES or find_name(name, names) is not None:
                return name, text[lead_in.end() :]
    return None


def _turns_in(text: str, names: Sequence[str]) -> list[tuple[str, Actions]]:
    """Return who did what in "Ann draws; Bob plays R3-5". A stranger's name ends at a verb."""
    if not (mover := _mover_of(text, names)):
        verb = _ACTION.search(text, 1)
        name = text[: verb.start()].strip(" ,;:-–") if verb else ""
        return [(name, _actions(text[verb.start() :]))] if verb and name else []
    turns, (name, rest), start = [], mover, 0
    for gap in _NEXT_TURN.finditer(rest):
        if gap.start() > start and (mover := _mover_of(rest[gap.end() :], names)):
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
