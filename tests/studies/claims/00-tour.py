given("in ten minutes", "four ordinary players", "30 points", "50 points")
given("three players with four jokers", "every hundred games")

laid = [str(option.tiles) for option in advice.moves]
wins = dict(zip(laid, advice.options["win"], strict=True))
says("the biggest play is not always the best", wins["K5 O5"] > wins["K5 O5 J"])
says("four of its five tiles go down", len(move.tiles), len(move.tiles) + len(move.rack))
says("has no set of its own", not rs.solve("R6 B7 K5 O5 K12"))
says("better to borrow `B5` from the table and keep the joker", str(advice.best.tiles) == "K5 O5")


def cost_of_the_joker(seed):
    again = rs.advise(
        "K5 O5 K12 O1 J", table=table, rival_tiles=[9, 10, 11], deals=6_000, seed=seed
    )
    return again.options["behind"][[str(move.tiles) for move in again.moves].index("K5 O5 J")]


costs = [cost_of_the_joker(seed) for seed in (2, 3, 4)]
says("That happened here to `K5 O5 J`", wins["K5 O5"] - wins["K5 O5 J"] > 2 * max(costs))
says("on three other seeds", len(costs))
says("it costs only a few wins", min(costs) > 0.02, max(costs) < 0.05)
given("in a hundred")

says("at most three sets apart", 3, rs.Strategy("family", sets=3) == rs.Strategy("family"))
says("about 13 minutes", summary.minutes)
says("about 45 turns, or 11 for each player", summary.turns, summary.turns.value / 4)
says("half of the starters can open at once", summary.opens_at_once)
says("Hardly any game is blocked", summary.blocked.high < 0.005)
gaps = [abs(rate.value - 0.25) for rate in summary.win_rate_by_seat]
says("every seat wins close to a quarter", summary.win_rate_by_seat[0], max(gaps) < 0.01)

says("about one game in 22", house.estimate("30 points to open", "shut out"))
says("hardly anyone is shut out", house.estimate("any set opens", "shut out").high < 0.002)
says("saves about a minute", -1.4 < house.difference("any set opens", "minutes").value < -0.7)
says("one game in nine", house.estimate("50 points to open", "shut out"))
says("more games end blocked", house.difference("50 points to open", "blocked").low > 0)

could_win = [
    turn.number
    for turn in game.replay().turns
    if turn.seat == 0
    and turn.drawn
    and not rs.Game.from_replay(game.replay(), turn.number).view().solve().rack
]
says("could have gone out twice, and lost", len(could_win), game.winner != 0)
says("On turns 21 and 25 the arrows reach the top", could_win)
says("a preview plays so few games", 0 < sizes["n"].max() <= 100)
