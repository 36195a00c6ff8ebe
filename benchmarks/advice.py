"""Check that advice and reviews can be trusted, that advice wins more, and how long it takes.

python benchmarks/advice.py [calibration] [coverage] [reviews] [following] [time] [--scale 0.1]
"""

import argparse
import itertools
import random
import time
from typing import Any

import numpy as np
import pandas as pd

import rummisim as rs
from rummisim.advice.moves import moves_to_weigh
from rummisim.advice.playouts import lineup_of, playouts_for
from rummisim.advice.race import rank
from rummisim.advice.typed_view import typed_position, view_of
from rummisim.estimates import proportion
from rummisim.positions.bridge.conversion import code

BANDS = [-1, 0.1, 0.3, 0.5, 0.75, 1]
DEALS = 16


def as_typed(view: rs.View) -> rs.View:
    """Return the position as somebody would type it, without the turns that led to it."""
    seats = [(view.seat + step) % view.rules.players for step in range(1, view.rules.players)]
    return view_of(
        typed_position(
            view.rack,
            table=view.table,
            river=(),
            opened=view.opened,
            rival_tiles=[view.rack_sizes[seat] for seat in seats],
            rivals_opened=[view.seats_opened[seat] for seat in seats],
            passes=view.passes,
            rules=view.rules,
        )
    )


def forecasts(
    game: rs.Game, view: rs.View, move: rs.Move, player: str, seed: int
) -> dict[str, Any]:
    """Return a move's wins on imagined deals, for each way of imagining the rivals' racks."""
    lineup = lineup_of(player, player, 0, [view.rules] * view.rules.players)
    wins: dict[str, Any] = {}
    for way in ("view", "typed", "fair shuffle", "true racks"):
        playouts = playouts_for(as_typed(view) if way == "typed" else view, lineup)
        for index, seat in enumerate(playouts.seats):
            seat["clue_count"] *= way in ("view", "typed")
            if way == "true racks" and index != view.seat:
                rack = [code(tile) for tile in game.racks[index]]
                seat["known_count"], seat["known"][: len(rack)] = len(rack), rack
        deals = range(DEALS * (1 if way == "true racks" else 2))
        wins[way] = playouts.play([move], 4 * seed + len(wins), deals)["win"][:, 0]
    return wins


def sample_positions(player: str, players: int, games: int) -> pd.DataFrame:
    """Sample positions by what the seat can see: more often near the end, for the high chances."""
    rows, chance = [], random.Random(1)
    for index in range(games):
        game, sampled = rs.Game(rs.Rules(players=players), seed=104, index=index), []
        while not game.over:
            view = game.view()
            move = view.ask(player)
            rate = 0.2 if len(move.rack) <= 3 else 0.08
            if move.rack and chance.random() < rate:
                seed = 1000 * index + view.turn
                sampled.append((view.seat, forecasts(game, view, move, player, seed)))
            game.play(move)
        for seat, wins in sampled:
            truth = {
                "game": index,
                "won": seat == game.winner,
                "true": wins.pop("true racks").mean(),
            }
            # Some deals choose the band and the others give the forecast. Otherwise their noise
            # alone would make the highest band too high and the lowest too low.
            rows += [
                truth | {"way": way, "band": w[:DEALS].mean(), "forecast": w[DEALS:].mean()}
                for way, w in wins.items()
            ]
    return pd.DataFrame(rows)


def gap(rows: pd.DataFrame, truth: str) -> str:
    """Return the forecast less the truth in points, with a 95% margin that counts whole games."""
    gaps = rows["forecast"] - rows[truth]
    margin = 1.96 * np.sqrt(((gaps - gaps.mean()).groupby(rows["game"]).sum() ** 2).sum())
    return f"{100 * gaps.mean():+5.1f} ± {100 * margin / len(gaps):.1f}"


def calibration(scale: float) -> None:
    for player, players, games in (("family", 4, 1_500), ("family", 2, 600), ("club", 3, 500)):
        rows = sample_positions(player, players, round(games * scale))
        print(f"\n{players} of {player}, {rows['game'].nunique():,} games")
        print(f"{'':14}positions  forecast    won  less won     less true racks' playouts")
        for (way, _), band in rows.groupby(["way", pd.cut(rows["band"], BANDS)], observed=True):
            print(
                f"{way:14}{len(band):9,}{band['forecast'].mean():10.1%}{band['won'].mean():7.1%}"
                f"  {gap(band, 'won')}  {gap(band, 'true')}"
            )


class Bank:
    """Stands in for the playouts, by drawing from games that were played out once.

    The bank's means are then the exact truth, so the advice can be repeated many times cheaply.
    """

    def __init__(self, view: rs.View, games: int) -> None:
        lineup = lineup_of("family", "family", 0, [view.rules] * view.rules.players)
        self.moves = moves_to_weigh(view, lineup[view.seat], limited=False, seed=1)
        self.outcomes = playouts_for(view, lineup).play(self.moves, 1, range(games))

    def play(self, moves: list[rs.Move], seed: int, deals: range) -> Any:
        rows = np.random.default_rng(seed).integers(len(self.outcomes), size=deals.stop)
        return self.outcomes[rows[deals.start :, None], [self.moves.index(m) for m in moves]]

    def truth(self, move: rs.Move, name: str) -> float:
        return float(self.outcomes[name][:, self.moves.index(move)].mean())


def positions_with_a_play(count: int) -> list[rs.View]:
    chosen = []
    for index in range(count):
        game, views = rs.Game(seed=103, index=index), []
        while not game.over:
            view = game.view()
            views += [view] * any(view.candidates())
            game.play(view.ask("family"))
        chosen.append(random.Random(index).choice(views))
    return chosen


def coverage(scale: float) -> None:
    banks = [Bank(view, 3000) for view in positions_with_a_play(max(2, round(40 * scale)))]
    rows: list[tuple[int, str, float, float]] = []
    for deals, bank, seed in itertools.product((100, 1600), banks, range(25)):
        stand_in: Any = bank
        best, *others = rank(stand_in, bank.moves, "win", 1000 * banks.index(bank) + seed, deals)
        top = bank.truth(best.move, "win")
        figures = [("best's win", best.win, top)] * bool(best.move.rack)
        figures += [("best's score", best.score, bank.truth(best.move, "score"))]
        for each in others:
            own = bank.truth(each.move, "win")
            figures += [("others' win", each.win, own), ("wins given up", each.behind, top - own)]
            figures += [("others' score", each.score, bank.truth(each.move, "score"))]
        rows += [
            (deals, name, shown.low <= truth <= shown.high, shown.value - truth)
            for name, shown, truth in figures
        ]
        regret = max(bank.truth(move, "win") for move in bank.moves) - top
        rows.append((deals, "wins lost to the true best", np.nan, regret))
    table = pd.DataFrame(rows, columns=["deals", "figure", "covered", "bias"])
    print(f"\nIntervals that cover the truth, in {len(banks)} positions advised 25 times each")
    kinds = table.astype({"covered": float}).groupby(["deals", "figure"])
    print(kinds.agg(n=("bias", "size"), covered=("covered", "mean"), bias=("bias", "mean")))


def reviews(scale: float) -> None:
    games = max(4, round(200 * scale))
    run = rs.simulate(games, strategies="family", seed=105, progress=False)
    skills = [rs.review(run.replay(game), deals=50, seed=game).skill for game in range(games)]
    claims = sum(not skill.low <= 0 <= skill.high for skill in skills)
    print(f"\nReviews of family that tell it from family: {proportion(claims, games):.1%}")
    for player in ("beginner", "family", "club", "champion"):
        run = rs.simulate(games, strategies=player, seed=106, progress=False)
        last, *earlier = map(run.replay, range(games))
        print(f"\nPlays found by {player}, in {games} games")
        print(rs.review(last, earlier=earlier, deals=8, seed=1).found.round(3))


def following(scale: float) -> None:
    print("\nOne seat in four follows the advice, on 200 deals a move; a fair share is 25%")
    for player, games in (("family", 120), ("greedy", 400)):
        games, wins = 4 * max(1, round(games * scale / 4)), 0
        for index in range(games):
            game, seat = rs.Game(seed=102, index=index), index % 4
            while not game.over:
                view = game.view()
                if view.seat == seat and any(view.candidates()):
                    seed = 1000 * index + view.turn
                    advice = rs.advise(view, player=player, rivals=player, deals=200, seed=seed)
                    game.play(advice.best)
                else:
                    game.play(view.ask(player))
            wins += game.winner == seat
        print(f"  as {player}, among {player}: {proportion(wins, games):.1%}")
    # Advice overlooks nothing within the player's limits. How much of the gain is only that?
    lineup = ["family(miss=0)", *["family"] * 3]
    players = rs.simulate(4000, strategies=lineup, seed=102, threads=1, progress=False).players
    won = players.loc[players["strategy"] != "family", "won"]
    print(f"  without advice, family(miss=0) among family: {proportion(won.sum(), len(won)):.1%}")


def timing(scale: float) -> None:
    seconds = []
    for index, view in enumerate(positions_with_a_play(max(2, round(25 * scale)))):
        rs.advise(view, deals=8)  # to load the kernels
        start = time.process_time()
        rs.advise(view, threads=1, seed=index)
        seconds.append(time.process_time() - start)
    print(
        f"\nCPU seconds for {len(seconds)} positions with a play: "
        f"median {np.median(seconds):.2f}, longest {max(seconds):.2f}"
    )


if __name__ == "__main__":
    parts = {each.__name__: each for each in (calibration, coverage, reviews, following)}
    parts["time"] = timing
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--scale", type=float, default=1, help="times the usual number of games")
    options = parser.parse_args()
    for name in options.parts:
        parts[name](options.scale)
