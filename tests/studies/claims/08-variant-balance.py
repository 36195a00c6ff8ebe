added = house.differences.query("statistic == 'minutes'").set_index("arm")["value"]
added.index = added.index.str.removeprefix("standard, ")
longer = presets.differences.query("statistic == 'minutes'").set_index("arm")["value"]
minutes = presets.estimates.query("statistic == 'minutes'")["value"]
blocked = house.estimates.query("statistic == 'blocked'").set_index("arm")["value"]
best = replies.set_index("arm")
usual = house.estimate("standard", "minutes")
hints = edges.differences.query("low > 0 or high < 0").set_index("arm")["value"]

given(
    "game of four",
    "30-second clock",
    "four of",
    "With 10 tiles",
    "With 18",
    "four players",
    "needs four",
)
given(
    "three kinds",
    "third copy",
    "large for four",
    "with three",
    "40 seconds",
    "and 35 seconds",
    "At 30 seconds",
)
given("for 7 seconds", "1.5 to move", "about 16 tiles")
given("twelve plausible", "twelve tables", "racks of 18", "drawing two", "two changes", "two rules")
given("three things", "Two ways", "for 50 points", "the two alone")
says("takes 11 rounds, or 13 minutes", house.estimate("standard", "rounds"), usual)
saved = {name: elsewhere.difference(name, "rounds") for name in list(main)[1:]}
stuck = {name: elsewhere.estimate(name, "blocked") for name in main}
large = saved["racks of 18"]
says("save 3.6 to 4.5 rounds", -large.most, -large.least, large.holds)
says(
    "shorten it at all of them",
    *(saved[n].most < 0 and saved[n].holds for n in ("four jokers", "draw two")),
)
says("work alike at every table", all(each.holds for each in list(saved.values())[:5]))
says("up to 30% of games", round(stuck["no jokers"].most, 2))
says("blocks up to 15%", round(stuck["draw two"].most, 2))
says("add a whole round", saved["30-second clock"].most < 1)
length = elsewhere.estimate("standard", "rounds")
says("differ by 7 rounds", length.most - length.least, large.most - large.least < 1)
anything = saved["any set opens"]
says(
    "lengthens it at three",
    sum(each.low > 0 for each in anything.tables.values()),
    anything.high < 0,
)
says("cross five of them, which makes 32", len(grid), 2 ** len(grid))


def effect(*names, statistic="rounds"):
    return together.effect(*names, statistic=statistic).value


alone = -effect("rack_size=18"), -effect("draw_count=2")
says("about 3 rounds", alone[0], round(alone[1]) == 3)
says("save 1.9 fewer", effect("rack_size=18", "draw_count=2"))
says("saves 1.0 round", effect("jokers=4", "opening_jokers=False"))
says("double draws matter more", effect("opening_jokers=False", "draw_count=2") < 0)
says(
    "block 4.4 percentage",
    effect("opening_points=50", "opening_jokers=False", statistic="blocked"),
)
says("a million games", len(house_rules) * house.deals)
says("lasts 4 minutes longer", added["rack_size=10"])
says("is 4 minutes shorter", -added["rack_size=18"])
says("saves a minute", bool(round(added["opening_points=0"]) == -1))
says("less than half of that", added["table_on_opening_turn=True"] / added["opening_points=0"])
says("between 1.3 and 1.4", skill.estimates["value"].min(), skill.estimates["value"].max())
says("are 1.3%, without jokers", blocked.max(), blocked.idxmax() == "standard, jokers=0")
says("From 7 minutes to 20", minutes.min(), minutes.max())
says(
    "within a few seconds", bool(longer[["retail", "tournament", "nz", "cards"]].abs().max() < 0.05)
)
says("more places to go", bool(longer[["four_jokers", "twist", "river", "french"]].max() < -1))
says("save about 4 minutes", -longer[["twist", "river"]].mean())
says("add 1 to 3 minutes", longer["pressman"], longer["sabra"], bool(1 < longer["xp"] < 3.5))
says("Only two editions", len(hints), bool(hints["sabra"] < 0 < hints["french"]))
says("takes 2.4 fair shares", first.estimate("standard", "hoarding"))
says("barely helps", first.estimate("standard, rack_limit=16", "hoarding").low > 2)
says("95% of games", first.estimate("standard, max_disturbed=0", "blocked"))
says("takes 2.7 shares", best.loc["no change", "value"])
says("leaves it 2.2", best.loc["turn_seconds=40", "value"])
clock, must = best.loc["turn_seconds=30"], best.loc["must_play=always"]
says("leave it 1.8", best.loc["turn_seconds=35", "value"])
says("and it takes 1.4", clock["value"])
says("also leaves it 1.4 shares", must["value"])
says("does no better", bool(clock["value"] <= must["high"]))
says("Neither rule meets the bound", bool(min(clock["low"], must["low"]) > 1.25))
says("adds 7 seconds", 60 * added["turn_seconds=30"])
says("saves most of all", longer.idxmin() == "mso")
says("takes 1.4 times", best.loc["turn_seconds=30", "value"])
says("in place of 2.7 times", best.loc["no change", "value"])
given("to 1.25 shares")

# The README's finding.
says("save 4.0 rounds (±0.2; 1,500 deals", -large.value, margin(large))
usually, larger, _, jokers = left_out.estimates.itertuples()
says("more often ends before somebody has opened", jokers.low > usually.high > larger.value)
