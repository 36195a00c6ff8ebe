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
given("for 7 seconds", "1.5 to move", "about 16 tiles", "four studies")
says("takes 13 minutes", usual)
says("by up to a third", -added.min() / usual.value)
says("adds up to 8 minutes", longer.max())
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
says("which is no more than it takes", bool(clock["value"] <= must["high"]))
says("Neither rule meets the bound", bool(min(clock["low"], must["low"]) > 1.25))
says("adds 7 seconds", 60 * added["turn_seconds=30"])
says("saves most of all", longer.idxmin() == "mso")
says("takes 1.4 times", best.loc["turn_seconds=30", "value"])
says("in place of 2.7 times", best.loc["no change", "value"])
given("to 1.25 shares")
