at = odds.set_index(["rack", "points"])["value"]
waiting = wait.set_index("draws")["waiting"]
every = found.set_index(["statistic", "kind", "table"]).sort_index()
win = every.xs("family", level="table")["value"]
whole = rs.draws_to_open()

given("four of", "worth 30 points", "for 31 points", "nine to eleven", "five draws", "ten draws")
given("game of four", "six tiles or more", "fair share is 25%", "half of the box")
says("Half of all racks", 1 - waiting[0])
says("is 49.8%", 1 - waiting[0])
says("it is 95%, and without one it is 35%", at["one joker", 30], at["no joker", 30])
says("about five tiles", whole["chance"] @ whole.index / waiting[0])
says("has no set at all", not rs.solve(mine.rack, opened=True))
says("The small cliff", bool(at["no joker", 30] - at["no joker", 31] > 0.04))
says("29% of racks", 1 - at["no joker", 1])
says("One player in five", waiting[5])
says("One player in 30", waiting[10])
says("hold 59 tiles", rs.largest_unopenable_rack())
given("twelve plausible", "dealt 1 or 2", "of the 2s", "of the 8s", "dealt 13", "is a 10")
large, none = "… opens at once, with six tiles or more", "… cannot open at once"
says(
    "about as much as a joker",
    (every.loc["rack", large]["value"] - every.loc["rack", "One joker"]["value"]).abs().max()
    < 0.035,
)
says("wins 33% of its games", win["rack", large])
says("wins 20%", win["rack", none])
says(
    "below it at every table",
    every.loc["rack", large]["low"] > 0.25,
    every.loc["rack", none]["high"] < 0.25,
)
gain, stuck = every.loc["gain", "middle"], every.loc["stuck", "middle"]
says("adds 0.3 to 0.9 wins in 100", 100 * gain["value"].min(), gain["value"].max())
says("The middle is better at every table", gain["low"] > 0, stuck["high"] < 0)
by_number = numbers.pivot(index=["statistic", "table"], columns="number", values="value")
says("1s and 2s the worst", 1, 2, by_number.loc["gain"].idxmin(axis=1) <= 2)
says("they get stuck most", by_number.loc["stuck"].idxmax(axis=1) <= 2)
says("`family`, 20% of", win["stuck", "2"])
says("against 11% of", win["stuck", "8"])
says("no worse than an average tile", abs(win["gain", "13"]) < 0.002)
says("The best tile of all", by_number.loc["gain", "family"].idxmax() == 10)
given("from 5 to 9 in place of a 1, 2, 12 or 13")
