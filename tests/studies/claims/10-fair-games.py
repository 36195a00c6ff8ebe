help_ = "8 tiles, no need to open"
home = at_home.set_index(["help", "arm"])["value"]
chance = series.set_index(["arm", "games"])["value"]
enough = series[series["value"] >= 0.95].groupby("arm")["games"].min()

given(
    "a child 8 tiles", "among three", "30 points", "with three tiles", "limit of two", "two players"
)
given("best of five", "right 95%", "tile or two", "two keen")
says("wins 25 games in 100", fair.estimate(help_, "won"))
says("in place of 18", fair.estimate("no handicap", "won"))
says("about 40 games", enough["club against family"])
says("The obvious handicap does nothing", bool(home["neither"].max() < home["neither", 14] + 0.01))
given("twelve plausible", "twelve players", "Two of the helps", "those three")
gain, alone = homes.difference(help_), homes.estimate("no handicap")
says("by 4 to 8 wins in 100", 100 * gain.least, gain.most, gain.holds)
says("is 4 to 8 wins in 100 short", 100 * gain.least, gain.most)
says("about one game in six", fair.estimate("no handicap", "won"))
says("win only 22%", fair.estimate("8 tiles, any set opens", "won"))
says("is not enough either", home["any set opens"].max() < 0.24)
says("from 13% to 55%", alone.least, alone.most)
says("at eight tables", sum(each.low > 0.25 for each in alone.tables.values()))
turn = run.replay(shown["game"]).turns[shown["turn"] - 1]
says("their first play uses the table", turn.seat == 0, 0 < len(turn.played) < 3)
says("a minute longer", round(fair.difference(help_, "minutes").value) == 1)
says("comes out a little ahead", 0 < fair.estimate(help_, "score").low < 5)
says("no head start is enough", bool(duel["high"].max() < 0.5))
says("only 41% of duels", duel["value"].max())
says("40% of the games", restraint.estimate(2, "won"))
says("gives 76%", restraint.estimate(1, "won"))
says("in 63% of single games", chance["club against family", 1])
says("27% of the time", 1 - chance["club against family", 5])
says("9 are enough", enough["club against beginner"])
given("at most two sets")
mixed = 0.75 * restraint.estimate(2, "won").value + 0.25 * restraint.estimate(1, "won").value
says("wins 49% of them all", mixed)

# The README's finding.
says("(±0.3; 20,000 deals", margin(fair.estimate(help_, "won")))
