"""Reading a sheet's cells, and finding the players and games among its titles, notes and totals."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise
from typing import Any, NamedTuple

from rummisim._base.checks import quoted, shortened
from rummisim._base.files import as_path, read_bytes, read_text
from rummisim.records.entries import composed, find_name, folded

MAX_BYTES, MAX_CELLS = 10_000_000, 1_000_000
_MOST_UNPACKED = 20 * MAX_BYTES
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060\x1a]")
_SCORE = re.compile(r"\W?\d+(?:[.,]0+)?|[WL]")
_BLANK = re.compile(r"nan|<NA>|NaT|Unnamed: \d+")  # as pandas spells it

WON, LOST = "won", "lost"
Score = int | str  # a number, or one of the two marks

_NUMBER = re.compile(r"'?([-+(]?) ?(\d{1,3}(?:[.,' ]\d{3})+|\d{1,9})(?:[.,]0{1,2})?([-)]?)")
_MARKS = dict.fromkeys(("w", "win", "won", "winner", "out", "true", "yes"), WON)
_MARKS |= dict.fromkeys(("l", "loss", "lost", "false", "no"), LOST)
_ABSENT = re.compile(r"[-–—./x]*|n/?a|#n/a|abs(?:ent)?|away|dnp|null|none", re.I)
_DATE = re.compile(r"\d+[-/:]\d+|\d+\.\d+\.|\d+(?:\w\w|\.)?[ -][^\W\d]{3}(?<!pts)(?<!poi)")
_TOTAL = r"(?:sub)?totaa?l[es]?|sum(?:me|a)?|gesamt|toplam|razem|σ|running|cumulative|balance"
# What a column may be called, in the languages that colours have.
_HEADINGS = {
    "total": rf".*\b(?:{_TOTAL})\b.*|check",
    "game": r"(?:game|round|hand|deal|match|table|session|evening|night|date|day|week|month|year"
    r"|season|spiel|runde|tisch|datum|partie|manche|spel|ronde|tafel|partida|ronda|mesa|fecha"
    r"|partita|data|jogo|gra|oyun|tarih)(?: ?(?:no|nr|number|id|played|\d+))?|no|nr|n|id|index|",
    "player": r"(?:player|name|who|strategy|spieler|joueur|nom|speler|naam|jugador|nombre"
    r"|giocatore|nome|jogador|gracz|oyuncu)(?: name)?",
    "score": r"(?:game |final )?(?:scores?|points?|pts|result|punkte"
    r"|punten|puntos|punti|pontos|punkty|puan)",
    "rack": r"rack(?: value)?|penalty|(?:points )?left",
    "place": r"place|rank|position",
    "winner": r"winner|won(?: by)?|win|sieger|gewinner|gagnant|winnaar|ganador|vincitore|kazanan",
    "seat": r"seat",
    "other": r"notes?|comments?|remarks?|time|minutes|duration|turns|rounds|players|dealer"
    r"|starter|host|venue|location",
}
_SUMMARY = re.compile(
    rf"(?:\w+ )?(?:{_TOTAL})(?: (?:score|points|so far|after|for|of|\w*\d).*)?|average|avg|mean"
    r"|(?:games )?(?:wins|won|played)|games|rank|place|position|standings?|overall"
)


class Cell(NamedTuple):
    """`row` counts from 1 as in a spreadsheet, where a DataFrame's column names are row 1."""

    text: str
    row: int
    column: int

    @property
    def place(self) -> str:
        high, low = divmod(self.column, 26)
        return f"cell {chr(64 + high) * bool(high)}{chr(65 + low)}{self.row}"


Row = list[Cell]


def read_cells(source: Any, tab: str | None) -> list[Row]:
    """Return the rows that hold anything, all of one length."""
    rows, size = [], 0
    for number, values in enumerate(_values(source, tab), 1):
        texts = [_text(value) for value in values]
        if (size := size + max(1, len(texts))) > MAX_CELLS:
            raise _too_large()
        if any(texts):
            rows.append((number, texts))
    used = sorted({column for _, texts in rows for column, text in enumerate(texts) if text})
    if len(rows) * len(used) > MAX_CELLS:
        raise _too_large()
    return [
        [Cell(texts[column] if column < len(texts) else "", number, column) for column in used]
        for number, texts in rows
    ]


def _too_large() -> ValueError:
    return ValueError(f"the sheet is too large: the limit is {MAX_CELLS:,} cells")


def _values(source: Any, tab: str | None) -> Iterable[Iterable[object]]:
    suffix = "" if hasattr(source, "columns") else as_path(source).suffix.lower()
    if suffix in (".xlsx", ".xlsm"):
        return _excel_rows(read_bytes(source, MAX_BYTES), tab)
    if tab is not None:
        raise ValueError("only an Excel file has tabs")
    if suffix in (".xls", ".ods", ".numbers"):
        raise ValueError(f"a {suffix} file cannot be read; save it as .xlsx or as CSV")
    if hasattr(source, "columns"):
        return _frame_rows(source)
    return _csv_rows(read_text(source, MAX_BYTES))


def _frame_rows(frame: Any) -> Iterator[Iterable[object]]:
    # The index comes last, so that the columns keep the letters that a spreadsheet gives them.
    is_telling = any(frame.index.names) or frame.index.dtype.kind not in "iu"
    levels = range(frame.index.nlevels * is_telling)
    yield [*frame.columns, *(frame.index.names[level] or "index" for level in levels)]
    labels = map(frame.index.get_level_values, levels)
    for values, *label in zip(frame.to_numpy(object), *labels, strict=True):
        yield [*values, *label]


def _csv_rows(text: str) -> Iterator[list[str]]:
    lines = [line for line in text.split("\n", 200)[:200] if re.search(r"\d", line)]
    # Commas come last, since they also occur within numbers and dates.
    marks = [mark for mark in "\t;|" if 2 * sum(mark in line for line in lines) > len(lines)]
    reader = csv.reader(
        io.StringIO(text), delimiter=[*marks, ","][0], skipinitialspace=True, strict=True
    )
    try:
        yield from reader
    except csv.Error as error:
        raise ValueError(f"line {reader.line_num} is not CSV: {error}") from None


def _excel_rows(content: bytes, tab: str | None) -> Iterator[Iterable[object]]:
    import openpyxl  # Deferred: it is slow to import.

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as packed:
            if sum(part.file_size for part in packed.infolist()) > _MOST_UNPACKED:
                raise _too_large()
        with warnings.catch_warnings(action="ignore"):  # of styles that it does not know
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        for page in book.worksheets:
            page.reset_dimensions()  # which some programs write wrongly
        tabs = {page.title: page for page in book.worksheets if _has_scores(page.values)}
        if tab not in tabs and (tab is not None or len(tabs) > 1):
            raise ValueError(f"say which tab holds the games; numbers are on {quoted([*tabs])}")
        for page in tabs.values() if tab is None else [tabs[tab]]:
            yield from page.values
    except (zipfile.BadZipFile, KeyError, SyntaxError, OSError) as error:
        raise ValueError(f"this is not an Excel file: {shortened(str(error))}") from None


def _has_scores(rows: Iterable[Iterable[object]]) -> bool:
    """Tell a tab of games from one of notes."""
    scores = (value for row in rows for value in row if _SCORE.fullmatch(str(value).strip()))
    return len([*islice(scores, 2)]) == 2


def _text(value: object) -> str:
    if value is None:
        return ""
    text = composed(_INVISIBLE.sub("", str(value)))
    if isinstance(value, float):
        text = text.removesuffix(".0")
    return "" if _BLANK.fullmatch(text) else text


class Line(NamedTuple):
    """What may be a game. `winner` is the place in `players` that a column of winners names."""

    players: tuple[str, ...]
    scores: tuple[Score, ...]
    cells: tuple[Cell, ...]
    winner: int | None = None
    label: str = ""  # its number or date
    is_summary: bool = False


def read_lines(rows: list[Row]) -> tuple[list[Line], bool]:
    """Return a sheet's lines, and whether its heading calls the numbers racks."""
    rows = [row for row in rows if not _is_of_units(row)]
    for at, header in enumerate(rows):
        roles = [_role(cell.text) for cell in header]
        if "player" in roles and {"score", "rack", "place", "winner", "total"} & {*roles}:
            numbered = sum(bool(re.search(r"\d", cell.text)) for cell in header)
            if numbered < 2:
                return _long_lines(header, rows[at + 1 :])
        below = next(filter(_is_filled, rows[at + 1 : at + 5]), [])
        if _is_filled(header) and sum(_score(cell.text) is not None for cell in below) > 1:
            if roles[0] == "player" or _heads_games(header, below):
                header, *body = map(list, zip(*rows[at:], strict=True))
                return _wide_lines([header[0]._replace(text=""), *header[1:]], body), False
            return _wide_lines(header, rows[at + 1 :]), False
    raise ValueError(
        "no games were found; a sheet has a row of the players' names and then a row for each "
        "game, or else the columns game, player and score"
    )


def _is_filled(row: Row) -> bool:
    return sum(bool(cell.text) for cell in row) > 1


def _is_of_units(row: Row) -> bool:
    """Say whether a row mostly repeats one word, such as "points", and has no score."""
    texts = [cell.text for cell in row if cell.text]
    repeats = len({*texts}) < min(3, len(texts))
    return repeats and all(_score(text) is None for text in texts)


def _heads_games(header: Row, below: Row) -> bool:
    """Say whether the columns are numbered or dated games, with a name on the row below."""
    headings = [cell.text for cell in header[1:] if cell.text and _role(cell.text) != "total"]
    are_games = all(_role(text) == "game" or re.match(r"[GR#]?\d", text) for text in headings)
    return are_games and bool(re.fullmatch(r"\D+", below[0].text))


@lru_cache(maxsize=4096)
def _score(text: str) -> Score | None:
    found = _NUMBER.fullmatch(re.sub("[−–—]", "-", text))
    if not found or found[1] + found[3] not in ("", "+", "-", "()"):
        return _MARKS.get(text.lower())
    return int(re.sub(r"\D", "", found[2])) * (1 if found[1] + found[3] in ("", "+") else -1)


def _checked_score(cell: Cell) -> Score | None:
    """Return None for a player who was absent."""
    score = _score(cell.text)
    if score is None and not _ABSENT.fullmatch(cell.text):
        raise ValueError(
            f"{cell.place} holds {quoted(cell.text)}, which is not a score; write a whole number, "
            "or nothing for a player who was absent"
        )
    return score


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", folded(text[:200])))


def _role(heading: str) -> str:
    words = _words(heading)
    if heading and not words and heading != "#":  # A name may be all symbols.
        return ""
    return next((role for role, names in _HEADINGS.items() if re.fullmatch(names, words)), "")


def _is_summary(cells: Sequence[Cell]) -> bool:
    return any(_SUMMARY.fullmatch(_words(cell.text)) for cell in cells if cell.text)


# A row for each game


def _wide_lines(header: Row, rows: list[Row]) -> list[Line]:
    rows = [row for row in rows if [c.text for c in row] != [c.text for c in header]]
    seats = _player_columns(header, rows)
    roles = [_role(cell.text) for cell in header]
    # A label stands before the scores, or else says that it is one.
    labels = [at for at in range(seats[0]) if roles[at] != "winner"]
    after = range(seats[-1] + 1, len(roles))
    labels += [at for at in after if roles[at] == "game" and header[at].text]
    lines = []
    for row in rows:
        filled = [at for at in seats if row[at].text]
        if len(filled) == 1 and _score(row[filled[0]].text) is None:  # a date, or a remark
            continue
        is_summary = _is_summary([row[at] for at in labels])
        read = (lambda cell: _score(cell.text)) if is_summary else _checked_score
        scores = {at: score for at in filled if (score := read(row[at])) is not None}
        if not scores:
            continue
        players = tuple(header[at].text for at in scores)
        named = row[roles.index("winner")] if "winner" in roles and not is_summary else None
        winner = _place_of(named, players) if named and named.text else None
        label = "".join(row[at].text for at in labels)
        cells = tuple(row[at] for at in scores)
        lines.append(Line(players, (*scores.values(),), cells, winner, label, is_summary))
    return lines


def _player_columns(header: Row, rows: list[Row]) -> list[int]:
    seats: dict[str, int] = {}
    for at, heading in enumerate(header):
        cells = [row[at] for row in rows if not _ABSENT.fullmatch(row[at].text)]
        numbers = [score for cell in cells if isinstance(score := _score(cell.text), int)]
        steps = {b - a for a, b in pairwise([0, *numbers])}
        counts_up = len(numbers) > 3 and steps <= {0, 1} and numbers[0] == 1 and numbers[-1] > 2
        has_scores = any(
            _score(cell.text) is not None
            or (re.match(r"\W?\d", cell.text) and not _DATE.match(cell.text))
            for cell in cells
        )
        if not heading.text and seats and any(numbers):
            raise ValueError(f"{heading.place} needs a name, since its column holds numbers")
        # A column called Ronda holds a player's scores if it has what no round is numbered.
        is_named = _role(heading.text) == "game" and heading.text and min(numbers, default=0) < 0
        if (_role(heading.text) and not is_named) or (counts_up and not at) or not has_scores:
            continue
        if _role(heading.text.rstrip("0123456789")) == "score":
            raise ValueError(
                f"{heading.place} holds {quoted(heading.text)}, but must name a player"
            )
        if seats.setdefault(heading.text.casefold(), at) != at:
            raise ValueError(f"{heading.place} names {quoted(heading.text)} for a second time")
    # Players may be numbered, but a first row of scores must not pass for their names.
    numbers = [score for name in seats if isinstance(score := _score(name), int)]
    is_game = len(numbers) == len(seats) and any(b != a + 1 for a, b in pairwise(numbers))
    if len(seats) < 2 or is_game:
        raise ValueError(
            f"row {header[0].row} must name two players or more, each above their scores"
        )
    return [*seats.values()]


def _place_of(cell: Cell, players: Sequence[str]) -> int:
    if (place := find_name(cell.text, players)) is None:
        raise ValueError(f"{cell.place} names {quoted(cell.text)}, who has no score in that game")
    return place


# A row for each player and game


def _long_lines(header: Row, rows: list[Row]) -> tuple[list[Line], bool]:
    roles = [_role(cell.text) if cell.text else "" for cell in header]
    role = next(role for role in ("score", "rack", "place", "winner", "total") if role in roles)
    spelling: dict[str, str] = {}
    lines = []
    for game in _long_games(header, rows, roles, roles.index(role)):
        names = [row[roles.index("player")] for row in game]
        players = tuple(spelling.setdefault(folded(cell.text), cell.text) for cell in names)
        seats = [row[roles.index("seat")].text for row in game] if "seat" in roles else players
        for at in (at for at, seat in enumerate(seats) if seat in seats[:at]):
            raise ValueError(
                f"{names[at].place} puts {quoted(players[at])} in one game twice; each game needs "
                "its own number, in a column called game"
            )
        marks = [row[roles.index("winner")].text for row in game] if "winner" in roles else []
        won = [at for at, mark in enumerate(marks) if _score(mark) in (WON, 1)]
        cells = tuple(row[roles.index(role)] for row in game)
        scores = tuple((_score(cell.text) or 0) if cell.text else LOST for cell in cells)
        lines.append(Line(players, scores, cells, won[0] if len(won) == 1 else None, "game"))
    return lines, role == "rack"


def _long_games(header: Row, rows: list[Row], roles: list[str], scored: int) -> list[list[Row]]:
    keys = [at for at, role in enumerate(roles) if role == "game"]
    named, key, in_summary = roles.index("player"), [""] * len(keys), False
    games: dict[tuple[str, ...], list[Row]] = {}
    for row in rows:
        if _role(row[named].text) in ("total", "player"):
            continue
        # A game's number or date, or the word Total, may be written only on its first row.
        if labels := [row[at] for at in keys if row[at].text]:
            in_summary = _is_summary(labels)
        if in_summary:
            continue
        key = [row[at].text or before for at, before in zip(keys, key, strict=True)]
        is_listed = roles[scored] == "winner" and row[named].text
        if _checked_score(row[scored]) is not None or is_listed:
            if not row[named].text:
                raise ValueError(f"{row[named].place} needs a player's name")
            games.setdefault(tuple(key), []).append(row)
    # Rows may be listed player by player, and running totals need the games in order.
    if all(re.fullmatch(r"\d*|\d{4}-\d\d-\d\d.*", part) for key in games for part in key):
        return [games[key] for key in sorted(games, key=lambda key: [(len(k), k) for k in key])]
    return [*games.values()]
