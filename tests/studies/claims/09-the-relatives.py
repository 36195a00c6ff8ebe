given("four players", "three players", "four `greedy` players", "three `greedy` players")
given("seven pairs", "five pairs", "nine dice", "two rerolls")
given("said to have 40 of them")
okey101, international = rs.Rules.preset("okey101"), rs.Rules.preset("international")
says("you hold 21 tiles", okey101.rack_size)
says("sets worth 101 points", okey101.opening_points)
says("needs 50 points", international.opening_points)
says("we found only two", len(international.hands))

says("a single exchange from winning", hand.distance == 1)
says("15 of the unseen tiles would finish it", hand.outs)
none, one, both = (wild.estimate(arm) for arm in okeys)
says("turns 18 wins in 100 into 46", none, one)
says("more than doubles your chance", one.low > 2 * none.high)
says("wins 18% of the deals. With one it wins 46%, and with both 78%", none, one, both)

rounds = [usual.estimate(game, "rounds").value for game in games]
says(
    "about eight turns each, and the others four to six",
    rounds[0],
    min(rounds[1:]),
    max(rounds[1:]),
)
starts = [usual.estimate(game, "won").value for game in games if game != "okey101"]
says("close to a quarter of the deals", max(starts), min(starts) > 0.24)
says("wins only 14%", usual.estimate("okey101", "won"))
says("45% of the deals end with nobody out", usual.estimate("okey101", "blocked"))
says("45% of its deals have no winner", usual.estimate("okey101", "blocked"))

says("has 96 points, and 26 of the unseen tiles", hand101.points, hand101.outs)
says("about one hand in six is dealt 101", openings.estimate("4 players", "dealt 101"), 101)
# The indicator and the starter's extra tile also leave the box.
stock = {n: okey101.tiles - n * okey101.rack_size - 2 for n in (3, 4)}
says("just 20 tiles, or five draws each", stock[4], stock[4] / 4)
says("36% of the players never open", 1 - openings.estimate("4 players", "ever opens").value)
says("the stock is twice as large", stock[3] / stock[4])
says("almost every deal finishes", openings.estimate("3 players", "blocked").high < 0.05)

says("30% of the deals are won in a single turn", ways.estimate("international", "in one turn"))
says("None was won with a Hand", ways.estimate("international", "with a Hand").value == 0)

shares = skill.estimates.set_index("arm")["value"]
says("most at dice, and least in Okey", shares.idxmax() == "dice", shares.idxmin() == "okey101")
says("1.28 fair shares in Okey", shares["okey"])
says("barely shows", shares["okey101"] < 1.12)
says("takes 1.65", shares["international"])
says("2.1 fair shares", shares["dice"])
says("7.3 points a turn against 5.9", list(dice.loc["points a turn", ["expert", "greedy"]]))
wait = dice.loc["turns per bonus"]
says("more than twice as often", wait["greedy"] / wait["expert"])
