given("in ten minutes", "four ordinary players", "30 points", "50 points")
given("three players with four jokers", "every hundred games")

says("four of its five tiles go down", len(move.tiles), len(move.tiles) + len(move.rack))
says("has no set of its own", not rs.solve("R6 B7 K5 O5 K12"))
says("In wins it is a toss-up", advice.toss_up, "K5 O5 J" in list(advice.options["play"]))
says(
    "has the better score, so it comes first",
    str(advice.best.tiles) == "K5 O5",
    advice.options["score"].idxmax() == 0,
)
given("twelve players")
minutes = anywhere.estimate("30 points to open", "minutes")
says("12 to 68 minutes", minutes.least, minutes.most)
fewer = anywhere.difference("any set opens", "shut out")
says("cuts the shut-outs at every one", fewer.holds, fewer.direction == "lower")
says(
    "holds at every table, but not the size",
    anywhere.difference("50 points to open", "shut out").holds,
    fewer.least < 5 * fewer.most,
)
saving = anywhere.difference("any set opens", "minutes")
says("the game gets longer", any(each.low > 0 for each in saving.tables.values()))

says("at most three sets apart", 3, rs.Strategy("family", sets=3) == rs.Strategy("family"))
says("about 13 minutes", summary.minutes)
says("about 45 turns, or 11 for each player", summary.turns, summary.turns.value / 4)
says("half of the starters can open at once", summary.opens_at_once)
says("Hardly any game is blocked", summary.blocked.high < 0.005)
gaps = [abs(rate.value - 0.25) for rate in summary.win_rate_by_seat]
says("every seat wins close to a quarter", summary.win_rate_by_seat[0], max(gaps) < 0.01)

says("about one game in 22", house.estimate("30 points to open", "shut out"))
says("under one in 100", house.estimate("any set opens", "shut out").high)
says("saves 40 seconds", -60 * house.difference("any set opens", "minutes").value)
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
says("On turns 21 and 25 it drew", could_win, review.overlooked["turns"][0] == tuple(could_win))
says("a preview plays so few games", 0 < sizes["n"].max() <= 100)
