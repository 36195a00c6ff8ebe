# What the sources say, and the setups.
given("a million racks", "solved two positions", "The Computer Journal, 2006")
given("games for three", "four office regulars", "40 seconds", "three players", "four games")
given("twelve of them", "among the twelve", "other eleven", "Two public programs", "two duels")
given("10 to 30 minutes; about 45; 20 to 90", "another 30 minutes", "60 to 800 deals")
given("The two logs", "just six tiles", "one of them 12 times", "The last three")
given("won 14 of 32 duels", "none of 44")
says("by a factor of nine", 90 / 10)
says("took 95 and 123 turns", people.filter(like="turns in", axis=0))
says("14.7 seconds", people.loc["seconds in a turn"])
champion = people.loc["a champion's wins"]
says("6 of 10", 10 * champion["value"], champion["n"])
says("score sheet of 29 games", sheet["n"].item())
says("Losers hold 23.2 points", sheet)
office = people.query("source == 'office games'")
says("in 181 games", office["n"].max())
says("from 0.65 to 1.36 fair shares", office)
says("50 minutes", people.loc["minutes allowed for four games"])

says("Every digit agrees", list(published) == counted)
says("34.9% could open", values.query("source == 'public simulation'"))
says("That is the same answer", round(no_joker, 3) == 0.349)
laid = [len(play.tiles) for play in plays]
says("lay 6 and 9 tiles, and so do ours", laid, laid == list(examples["tiles"]))

rack = racks.set_index("arm")
real = rack.loc["real people"]
inside = rack["value"].between(real["low"], real["high"])
says("loser holds 20 points", rack.loc["family"])
says("about as much left as real people", inside["family"])
says("below the score sheet's mean", rack.loc["family", "high"] < real["value"])
says("over 80 points", rack.loc["hoarder"])
says("is also outside the band", rack.loc["champion", "low"] > real["high"])
says("the score sheet cannot tell", inside["beginner"], inside["club"])
says("sits at its edge", abs(rack.loc["greedy", "value"] - real["low"]) < 1)

weak, strong, best = shares["value"]
says("takes 0.70 fair shares and a `club` player 1.34", weak, strong)
says("close to the spread in the office", max(abs(office["value"] - [weak, strong])) < 0.1)
says("wins 55% of its games", best / 4)
qualifier = proportion(6, 10)
says("from 31% to 83%", qualifier.low, qualifier.high, qualifier.low < best / 4 < qualifier.high)

time = clock["value"]
says("fit every time", time["club", "share that fit"] == 1)
says("in 26 minutes on average", time["club", "minutes for four games"])
says("need 51 minutes", time["family", "minutes for four games"])
says("overrun more often than not", clock["high"]["family", "share that fit"] < 0.5)

says("the other schedule with ease", clock["high"]["family", "minutes for four games"] < 60)
usual = rs.compare(["family"], statistic="minutes", deals=2_000, seed=1)
says("takes 13 minutes", usual.estimate())

gaps = (programs["value"] / programs["theirs"] - 1).abs()
says("first five rows agree to within 6%", 5, gaps.iloc[:5].max(), gaps.iloc[5:].min() > 0.06)
says("gave 63.5 turns for two", theirs.loc["turns for two, second run"], 2)
stuck, saver, paid = (programs.iloc[row] for row in (5, 6, 7))
margins = theirs["margin"].dropna()
says("98% of their duels are blocked and 87% of ours", stuck["theirs"], stuck["value"])
says("wins 57% of its duels (±4)", saver["theirs"], margins.iloc[0])
says("loses 5 points a game (±3)", -paid["theirs"], margins.iloc[1])
says("ours wins 66% and gains 4", saver["value"], paid["value"])

model = models.pivot(index="table", columns="statistic", values="value")
says("show 96 turns", logs["turns"].sum())
says("On 37% of the turns", his["plain"])
says("those 24 turns", logs["drew"]["plain"])
says("all but never does", model["plain"]["family"] < 0.001)
says("as most of the tables do", (model["plain"] > 0.05).sum() == 11)
harder = logs.index[1:]
says(
    "he is within the models' range",
    all(model[play].min() <= his[play] <= model[play].max() for play in harder),
)
says("only 9 to 13 turns", logs["turns"][harder].min(), logs["turns"][harder].max())
says(
    "averages about 80 turns, and under 1%",
    model.loc["family", ["turns", "as long as his"]].tolist(),
)
says("up to 23% do", model["as long as his"].max())
says("is near `family`'s 16", model["seconds a turn"]["family"])

apart = (own[list(counts)] - pd.Series(counts)).abs()
says("to every digit that they kept", apart.filter(like="opens").max() < 1e-12)
says("within half a turn", apart.filter(like="turns").max())
