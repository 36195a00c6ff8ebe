help_ = "8 tiles, no opening minimum"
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
says("a million fresh games", 2 * 4 * fair.deals)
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
