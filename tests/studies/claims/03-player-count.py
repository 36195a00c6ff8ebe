value = games.set_index(["statistic", "arm"])["value"]
felt = drama.estimates.set_index(["statistic", "arm"])["value"]
own = edge[edge["strategies"] == "family"]
rest = edge[edge["strategies"] != "family"]

given("Three, if you want", "Two is a longer", "Four is quicker", "five or six", "up to four")
given("half time", "twelve turns", "table of four", "three things", "Beyond four", "table of three")
given("With three", "With four", "with six", "three players", "games of four", "starter of four")
given("14 seconds", "four players", "half a minute", "game of four", "where zero")
given("twelve plausible", "twelve tables", "against four", "against six", "twelve intervals")
shut, back = (
    {n: sizes.estimate(n, name) for n in range(2, 7)} for name in ("shut out", "comebacks")
)
rounds, minutes, blocked = (sizes.estimate(4, name) for name in ("rounds", "minutes", "blocked"))
says("hardly anyone at a table", shut[3].most < 0.005)
says("Three is safe everywhere, and six nowhere", 3, 6, shut[3].most < 0.005, shut[6].least > 0.1)
says("0.5% to 6% of games", shut[4].least, shut[4].most)
says("it is 16% to 60%", shut[6].least, shut[6].most)
says("37% to 42% of duels", back[2].least, back[2].most)
says("at every table the better one", all(sizes.difference(n, "comebacks").holds for n in (3, 4)))
says("one game in five", felt["comebacks", 3])
starts = first.estimate()
says("wins 24.6% to 25.7%", starts.least, starts.most, not starts.against(0.25).holds)
says("misses the fair share", len(starts.against(0.25).unclear) == 11)
says("takes 11 rounds and 13 minutes", value["rounds", 4], value["minutes", 4])
says("11 to 18 rounds and 12 to 68 minutes", rounds.least, rounds.most, minutes.least, minutes.most)
says("up to 6% of games", round(blocked.most, 2))
by_size = sizes.estimates_by_table.query("statistic == 'rounds'").groupby("table")["value"]
says("more players make fewer rounds", by_size.is_monotonic_decreasing)
says("is at the quick end", rounds.value < rounds.least + 1)
slowest = sorted(rounds.tables, key=lambda table: rounds.tables[table].value)[-3:]
says(
    "four shuts out hardly more than three",
    4,
    3,
    all(shut[4].tables[t].value < 0.015 for t in slowest),
)
worst, *others = sorted(blocked.tables, key=lambda table: -blocked.tables[table].value)
ninth = dict(plausible[9].parameters)
says("at table 9", 9, worst == "table 9", ninth["miss"] > 0.6, ninth["blind_turns"] == 12)
says("under 2% of games", blocked.tables[others[0]])
says("A million games", 3 * usual.deals)
says("The table is still bare", len(duel.replay(0).turns[23].table) <= 6)
says("40 turns in a duel, and 11", value["rounds", 2], value["rounds", 4])
says("rare at every size", bool(value["blocked"].max() < 0.005))
says("0.1% of games", felt["shut out", 3])
says("it is 4.5%", felt["shut out", 4])
says("it is 55.5%", felt["shut out", 6])
says("Comebacks fall away", felt["comebacks"].is_monotonic_decreasing)
says("between 1.25 and 1.38", felt["club"].min(), felt["club"].max())
says("49.8% of duels and 25.1%", value["won", 2], value["won", 4])
says("gains 0.6 a game", value["score", 4])
says("none of them shows a clear edge", bool((rest["low"] < 0).all()))
says("only seven", value["rounds", 6])
says("worth 3 points", value["score", 6])
says("takes 13 to 22 minutes", value["minutes", 4], value["minutes", 2])
says(
    "Thinking time sets",
    pace.differences.set_index("arm")["value"].idxmax() == "thinks twice as long",
)
says("about 23 minutes", pace.estimate("thinks twice as long"))
says("44% of their duels", masters.estimate(2, "blocked"))
given("a game for two")

# The README's finding.

says("(±0.2 of each; 2,000 deals", max(margin(rounds), margin(minutes)))
says("save no more time", value["minutes"][[5, 6]].min() > value["minutes", 4] - 0.3)
