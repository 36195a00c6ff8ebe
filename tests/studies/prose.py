"""Holding a notebook's prose to its results.

Each notebook has a file of the same name in claims/. It runs after the last cell, sees the
notebook's variables, and quotes the prose:

    says("turns 22 wins in 100 into 29", joker.estimate("no joker"), joker.estimate("one joker"))
    says("it helps", joker.difference("one joker").low > 0)
    given("four players", "30 points")

The prose is the Markdown cells, the figures' titles and the README's findings that link to the
notebook. Every number in it must lie in a quotation.
"""

import ast
import math
import re
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_TEENS = "fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(f"{_UNITS} {_TEENS}".split())}
_WORDS |= {word: 10 * n for n, word in enumerate(_TENS.split(), start=2)}
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
_WORD, _SCALE = "|".join(_WORDS), "|".join(_SCALES)
_NUMBER = re.compile(
    rf"""(?<![\w.])(?:
        (?P<parts>(?:(?:a|{_WORD})[ -])?half(?!\ a\ (?:{_SCALE}))
            |(?:a|{_WORD})[ -](?:third|quarter|fifth|tenth)s?)\b
      | (?P<twice>twice)\b
      | (?:(?P<digits>(?:(?<![\w%])[-−+])?\d+(?:,\d{{3}})*(?:\.\d+)?)(?!\d|st\b|nd\b|rd\b|th\b)
          | (?P<word>(?:{_WORD})(?:-(?:{_WORD}))?|(?:half\ )?a(?=\ (?:{_SCALE})\b))\b
        )(?:\ (?P<scale>{_SCALE})\b)?
    )""",
    re.VERBOSE,
)
_OUT_OF = re.compile(r" (?:[a-z]+ )?(?:in|out of)(?: every)? ")
_PERCENT = re.compile(r" ?(?:%|per ?cent)")
_ROUGHLY = ("about", "roughly", "around", "nearly", "almost", "some")
_AT_LEAST = ("over", "above", "more than", "at least")
_AT_MOST = ("under", "below", "less than", "fewer than", "at most", "within", "no more than")
_NOT_PROSE = re.compile(
    r"```.*?```|`[^`]*`|\]\([^)]*\)|<[^>\s][^>]*>|^ *\d+\. |^#+ (?:\d+\. )?", re.S | re.M
)
_NAMES = re.compile(r"seats? \d|95% (?:interval|band)|okey 101")
_VAGUE = 0.1  # how far off "a third" or "twice" may be, as a share of itself


@dataclass
class Figure:
    """A number as the prose writes it. It stands for anything within `step` / 2."""

    start: int
    end: int
    value: float
    step: float
    hedge: str = ""
    scales: tuple[int, ...] = (1, 100)  # a share may be written as "29" of 100, or "7 points"
    inverted: bool = False  # "one in five" rounds the five

    def fits(self, found: float) -> bool:
        if self.inverted and not self.hedge.endswith(_AT_LEAST + _AT_MOST):
            return found > 0 and abs(1 / found - 1 / self.value) <= self.step / 2
        if self.hedge.endswith(_AT_LEAST + _AT_MOST):
            # Only one scale, or any share would be "under 5".
            value = found * (
                self.scales[-1] if abs(found) <= 1 <= abs(self.value) else self.scales[0]
            )
            return value <= self.value if self.hedge.endswith(_AT_MOST) else value >= self.value
        margin = self.step / 2 * (1 + 1e-9)
        return any(abs(found * scale - self.value) <= margin for scale in self.scales)


def figures_in(text: str) -> list[Figure]:
    """Find the numbers in normalised text. "22 wins in 100" is one number."""
    figures, matches = [], list(_NUMBER.finditer(text))
    while matches:
        match = matches.pop(0)
        figure = _figure(match, text)
        if matches and _OUT_OF.fullmatch(text, match.end(), matches[0].start()):
            whole = _figure(matches.pop(0), text, rough=figure.hedge.endswith(_ROUGHLY))
            if not whole.value:
                continue
            figure.inverted = figure.value == 1 and whole.value != 100
            figure.step = whole.step if figure.inverted else figure.step / whole.value
            figure.end, figure.value, figure.scales = whole.end, figure.value / whole.value, (1,)
        elif match[0] == "one" and not _PERCENT.match(text, match.end()):
            continue  # more often a pronoun than a finding
        figures.append(figure)
    return figures


def _figure(match: re.Match[str], text: str, *, rough: bool = False) -> Figure:
    hedge, scales = text[max(0, match.start() - 14) : match.start()].rstrip(), (1, 100)
    if match["parts"] or match["twice"]:
        *count, part = re.split("[ -]", match[0].removesuffix("s"))
        value = 2 if match["twice"] else _WORDS.get("".join(count), 1) / _PARTS[part]
        return Figure(*match.span(), value, 2 * _VAGUE * value, hedge, (1,))
    if digits := (match["digits"] or "").replace(",", "").replace("−", "-"):
        value, step = float(digits), 10.0 ** -len(digits.partition(".")[2])
    else:
        words = match["word"].split("-")
        value, step = 0.5 if words == ["half a"] else sum(_WORDS.get(w, 1) for w in words), 1.0
        step = 0.1 if words[0] in ("a", "half a") else step
    if (rough or hedge.endswith(_ROUGHLY)) and step == 1 and value:
        step = 10.0 ** (len(f"{value:.0f}") - len(f"{value:.0f}".rstrip("0")))
        step = min(step, abs(value) / 4) if step > 1 else step
    scale = _SCALES.get(match["scale"], 1)
    if _PERCENT.match(text, match.end()):
        scales = (100,)
    return Figure(*match.span(), value * scale, step * scale, hedge, scales)


def normalised(text: str) -> str:
    text = _NOT_PROSE.sub(" ", text).replace("’", "'")
    return " ".join(re.sub(r"[*\[]", "", text).lower().split())


def prose_of(cells: list[dict]) -> str:
    """Join the Markdown cells and every `title="..."` in the code."""
    parts = []
    for cell in cells:
        source = "".join(cell["source"])
        if cell["cell_type"] == "markdown":
            parts.append(source)
        elif cell["cell_type"] == "code":
            nodes = ast.walk(ast.parse(re.sub(r"(?m)^[%!].*", "", source)))
            titles = [n.value for n in nodes if isinstance(n, ast.keyword) and n.arg == "title"]
            parts += [title.value for title in titles if isinstance(title, ast.Constant)]
    return " ¶ ".join(normalised(part) for part in parts if part)


class Claims:
    """Checks quotations against one notebook's prose, and collects every problem."""

    def __init__(self, prose: str) -> None:
        self._prose, self._figures, self._problems = prose, figures_in(prose), []
        self._covered = [match.span() for match in _NAMES.finditer(prose)]

    def says(self, quotation: str, *evidence: object) -> None:
        """Check that the prose says this, and that it is so.

        Each number in the quotation takes a value, in order: a number, an Estimate, or rows of a
        tidy table. It must round to what is written. Any booleans must be true.
        """
        spans = self._find(quotation)
        values = [value for each in evidence for value in _values(each)]
        numbers = [value for value in values if not isinstance(value, bool)]
        if not values:
            self._report(quotation, "has no evidence")
        if any(value is False for value in values):
            self._report(quotation, "is not so")
        if not spans:
            return
        start, end = spans[0]
        figures = [each for each in self._figures if start < each.end and each.start < end]
        if len(figures) != len(numbers):
            written = [self._prose[each.start : each.end] for each in figures]
            self._report(quotation, f"has the numbers {written}, but got {len(numbers)} values")
            return
        for figure, number in zip(figures, numbers, strict=True):
            if math.isnan(number) or not figure.fits(number):
                written = self._prose[figure.start : figure.end]
                self._report(quotation, f"says {written}, but the result is {number:.6g}")

    def given(self, *quotations: str) -> None:
        """Mark numbers that are not results: rules, settings, and facts from a cited source."""
        for quotation in quotations:
            if self._find(quotation) and not re.search("[a-z]", quotation.lower()):
                self._report(quotation, "needs a word beside its number")

    def problems(self) -> list[str]:
        unchecked = [
            f'No check for {self._prose[each.start : each.end]!r} in "...'
            f'{self._prose[max(0, each.start - 35) : each.end + 35]}..."'
            for each in self._figures
            if not any(start < each.end and each.start < end for start, end in self._covered)
        ]
        return self._problems + unchecked

    def _find(self, quotation: str) -> list[tuple[int, int]]:
        pattern = rf"(?<!\w)(?<!\d[.,]){re.escape(normalised(quotation))}(?!\w|[.,]\d)"
        spans = [match.span() for match in re.finditer(pattern, self._prose) if match[0]]
        if not spans:
            self._report(quotation, "is not in the prose")
        self._covered += spans
        return spans

    def _report(self, quotation: str, problem: str) -> None:
        caller = sys._getframe()
        while caller.f_code.co_filename == __file__:
            caller = caller.f_back
        self._problems.append(f'Line {caller.f_lineno}: "{quotation}" {problem}')


def _values(evidence: object) -> list[float | bool]:
    if isinstance(evidence, pd.DataFrame) or (
        isinstance(evidence, pd.Series) and "value" in evidence.index
    ):
        evidence = evidence["value"]
    if isinstance(evidence, pd.Series | np.ndarray | list | tuple):
        return [value for each in evidence for value in _values(each)]
    return [bool(evidence) if isinstance(evidence, bool | np.bool_) else float(evidence)]


def margin(found: object) -> tuple[float, int]:
    """Return an estimate's 95% margin and its sample size."""
    return max(found.high - found.value, found.value - found.low), found.n


def check(prose: str, claims_file: Path, variables: dict[str, object]) -> list[str]:
    """Run a file of claims among a notebook's variables, and return what is wrong."""
    claims = Claims(prose)
    if not claims_file.exists():
        return [f"There is no {claims_file}", *claims.problems()]
    code = compile(claims_file.read_text("utf-8"), claims_file, "exec")
    exec(code, {**variables, "says": claims.says, "given": claims.given, "margin": margin})
    return claims.problems()
