"""Who was ahead at each move of a run's games, and what that says about each game."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rummisim.estimates import Floats
from rummisim.experiments.shared import check_rivals
from rummisim.positions.deals import _places
from rummisim.rules import traits_of
from rummisim.runs.results import Results

NOBODY = -1


class Standings:
    """Everyone's standing before each move, for all games end to end. Higher is better.

    Each measure has a value per game. One that is about the winner is NaN where nobody won.
    Partners stand as the better of the two, and a game that is played on counts until it is won.
    """

    def __init__(self, results: Results) -> None:
        winners = winners_of(results)
        check_rivals(results.rules, "this metric")
        rules, turns = results.rules, table_of(results, "turns")
        (dealt, after), movers = _standing(results), turns["seat"]
        self._lengths = table_of(results, "games")["turns"].to_numpy(np.int64)
        if rules.play_on:
            goes_out = turns["rack_size"] == 0
            is_open = (goes_out.groupby(turns["game"]).cumsum() == goes_out).to_numpy()
            self._lengths = np.add.reduceat(is_open, self._lengths.cumsum() - self._lengths)
            after, movers = after[is_open], movers[is_open]
        self._starts = self._lengths.cumsum() - self._lengths
        self._decided = winners != NOBODY
        self._standing = self._before_moves(dealt, after, movers)
        if rules.partners:
            self._standing = np.maximum(*np.split(self._standing, 2, axis=1))
            winners = winners % rules.sides
        self._is_winner = self._by_move(winners)[:, None] == np.arange(rules.sides)
        self._winner = (self._standing * self._is_winner).sum(axis=1)

    def drama(self, *, peak: bool = False) -> Floats:
        deficit = (self._standing.max(axis=1) - self._winner).astype(np.float64)
        return self._if_decided(self._highest(deficit) if peak else self._mean(deficit))

    def lead_change(self) -> Floats:
        leaders = self._standing == self._standing.max(axis=1, keepdims=True)
        changed = (leaders != np.roll(leaders, 1, axis=0)).any(axis=1)
        changed[self._starts] = True
        return self._mean(changed.astype(np.float64))

    def decisiveness(self) -> Floats:
        losers = np.where(self._is_winner, np.iinfo(np.int16).min, self._standing)
        ahead = self._winner > self._by_move(self._highest(losers.max(axis=1)))
        played = np.arange(len(ahead)) - self._by_move(self._starts)
        share = np.where(ahead, played / self._by_move(self._lengths), 1)
        return self._if_decided(np.minimum.reduceat(share, self._starts))

    def comebacks(self) -> Floats:
        half_time = self._starts + self._lengths // 2
        no_better = self._standing[half_time] <= self._winner[half_time, None]
        return self._if_decided(no_better.sum(axis=1) == 1)

    def _before_moves(
        self, dealt: NDArray[np.int16], after: NDArray[np.int16], movers: pd.Series
    ) -> NDArray[np.int16]:
        """A player stands as their latest move left them, or else as dealt."""
        standing, starts = dealt.repeat(self._lengths, axis=0), self._by_move(self._starts)
        for seat in range(dealt.shape[1]):
            own = np.where(movers == seat, np.arange(len(after)), -1)
            latest = np.maximum.accumulate(np.concatenate([[-1], own[:-1]]))
            np.copyto(standing[:, seat], after[latest], where=latest >= starts)
        return standing

    def _by_move(self, by_game: NDArray[Any]) -> NDArray[Any]:
        return by_game.repeat(self._lengths)

    def _if_decided(self, by_game: Floats) -> Floats:
        return np.where(self._decided, by_game, np.nan)

    def _mean(self, values: Floats) -> Floats:
        means: Floats = np.add.reduceat(values, self._starts) / self._lengths
        return means

    def _highest(self, values: Floats) -> Floats:
        return np.maximum.reduceat(values, self._starts)


def _standing(results: Results) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
    """Return the standing as dealt, by game and seat, and the mover's after each turn."""
    rules, turns = results.rules, table_of(results, "turns")
    shape = len(table_of(results, "games")), rules.players
    traits = traits_of(rules)
    if traits.standing == "score":
        return np.zeros(shape, np.int16), turns["score"].to_numpy(np.int16)
    if traits.standing == "distance":
        dealt = table_of(results, "players")["dealt_distance"].to_numpy(np.int16).reshape(shape)
        return -dealt, -turns["distance"].to_numpy(np.int16)
    usual = _places(results.deal, rules)[0] if traits.has_table else rules.rack_size
    sizes = np.full(shape, usual, np.int16)
    if any(results._settings.handicaps()):
        seatings = map(results._settings.handicaps, range(rules.players))
        by_shift = np.array([_places(results.deal, rules, each)[0] for each in seatings], np.int16)
        sizes = by_shift[table_of(results, "games")["game"].to_numpy() % rules.players]
    return -sizes, -turns["rack_size"].to_numpy(np.int16)


def table_of(results: Results, name: str) -> pd.DataFrame:
    """Return a table as it was played, whatever the user has since done to their copy."""
    if not isinstance(results, Results):
        raise ValueError(f"a metric takes what simulate returns, got {type(results).__name__}")
    if name not in results._tables:
        raise ValueError("this metric needs turns; pass record_turns=True to simulate")
    return results._tables[name]


def winners_of(results: Results) -> NDArray[np.int64]:
    winners = table_of(results, "games")["winner"].to_numpy(np.int64, na_value=NOBODY)
    return np.asarray(winners)
