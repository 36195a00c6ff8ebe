"""Cutting a record's text into fields and turns, without yet asking what they mean."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rummisim._base.checks import one_of, quoted
from rummisim.records.entries import VERSION, at_line

MAX_LINES, MAX_LINE = 20_000, 20_000
OWN_NAMES = ("me", "i", "you")
FIELDS = (
    *("rules", "players", "me", "rack", "sizes", "opened", "indicator", "trump"),
    *("table", "starts", "river", "pool", "openings", "winner", "scores", "rivals", "seed"),
)
_ACTIONS = {
    "failed": r"(?:runs?|ran) out of time",
    "draws": r"draws?|drew",
    "takes": r"takes?|took",
    "plays": r"plays?|played|lays?|laid|melds?|melded|open(?:s|ed)?(?: with)?",
    "discards": r"discards?|discarded|puts?",
    "passes": r"pass(?:es|ed)?",
    "rolls": r"(?:re)?roll(?:s|ed)?",
    "table": r"table",
}
_ACTION = re.compile(
    "|".join(rf"\b(?P<{name}>{words})\b" for name, words in _ACTIONS.items()), re.I
)
_FILLER = re.compile(r"\bin(?:to)? the river\b|\bthe trump\b|\b(?:and|then)\W*$", re.I)
_VERSION = re.compile(r"rummisim record\W*(?:version)?\W*(\d{1,9})\W*", re.I)
_FIELD = re.compile(r"([^\W\d]+) ?[:=] ?(.*)")
_COMMENT = re.compile(r"(?:^|\s)#.*")
_LINE_NUMBER = re.compile(r"\d+ ?[.):]? |\d+[.):]|[-*•] ")
_INVISIBLE = re.compile("[\ufeff\u200b-\u200f\u2060\x1a]")


class Field(NamedTuple):
    text: str
    line: int


@dataclass
class TypedTurn:
    """Who moved, and each action with the text that follows its verb."""

    name: str
    actions: list[tuple[str, str]]
    line: int
    table: Field | None = None


@dataclass
class TypedRecord:
    fields: dict[str, Field] = field(default_factory=dict)
    turns: list[TypedTurn] = field(default_factory=list)


def cut(text: str) -> TypedRecord:
    typed = TypedRecord()
    for number, line in _lines(text):
        with at_line(number):
            _add_line(typed, line, number)
    return typed


def seat_named(name: str, names: Sequence[str], own: int | None) -> int:
    folded = [each.casefold() for each in names]
    if name.casefold() in folded:
        return folded.index(name.casefold())
    if own is not None and name.casefold() in OWN_NAMES:
        return own
    raise ValueError(f"{quoted(name)} is not one of the players, {', '.join(names)}")


def check_name(name: str) -> None:
    reserved = name.casefold() in FIELDS and name.casefold() != "me"
    if reserved or _ACTION.search(name) or not re.fullmatch(r"[^\W\d][^:=#,;]*", name):
        raise ValueError(
            f"{quoted(name)} cannot be a player's name: a name begins with a letter, has "
            "none of : = # , ; and is not one of the record's own words"
        )


def _lines(text: str) -> Iterator[tuple[int, str]]:
    lines = re.split(r"\r\n|[\r\n]", text)
    if len(lines) > MAX_LINES or max(map(len, lines)) > MAX_LINE:
        raise ValueError(f"a record has at most {MAX_LINES:,} lines of {MAX_LINE:,} characters")
    for number, line in enumerate(lines, 1):
        if plain := " ".join(_COMMENT.sub("", _INVISIBLE.sub("", line)).split()):
            yield number, plain


def _add_line(typed: TypedRecord, line: str, number: int) -> None:
    if version := _VERSION.fullmatch(line):
        if int(version[1]) != VERSION:
            raise ValueError(
                f"this is a record of version {version[1]}, and this rummisim reads version "
                f"{VERSION}; a newer rummisim may read it"
            )
        return
    named = _FIELD.fullmatch(line)
    # "me: Ann" is a field, and "me: draws R5" is a turn.
    if named and (named[1].lower() in set(FIELDS) - {"me"} or not _ACTION.search(named[2])):
        if typed.turns and named[1].lower() not in FIELDS:
            raise _unreadable(line)
        _add_field(typed, one_of("field", named[1], FIELDS), Field(named[2], number))
        return
    numbering = _LINE_NUMBER.match(line)
    line = line[numbering.end() :] if numbering else line
    verbs = list(_ACTION.finditer(line))
    if not verbs:
        raise _unreadable(line)
    ends = [verb.start() for verb in verbs[1:]] + [len(line)]
    actions = [
        (str(verb.lastgroup), _FILLER.sub("", line[verb.end() : end]).strip(" ,;:."))
        for verb, end in zip(verbs, ends, strict=True)
    ]
    table = Field(actions.pop()[1], number) if actions[-1][0] == "table" else None
    name = line[: verbs[0].start()].strip(" ,;:-–")
    if name and actions:
        typed.turns.append(TypedTurn(name, actions, number, table))
    elif table and not name and not actions:
        _add_field(typed, "table", table)
    else:
        raise _unreadable(line)


def _add_field(typed: TypedRecord, name: str, given: Field) -> None:
    if name == "table" and typed.turns:
        if typed.turns[-1].table:
            raise ValueError("this turn already has its table; write the whole table on one line")
        typed.turns[-1].table = given
    elif name in typed.fields:
        raise ValueError(f"{name} was already given on line {typed.fields[name].line}")
    else:
        typed.fields[name] = given


def _unreadable(line: str) -> ValueError:
    return ValueError(
        f"cannot read {quoted(line)}; a turn is a name and then draws, plays or passes, "
        "as in 'Ann plays R3-5', and a note begins with #"
    )
