value = games.set_index(["statistic", "arm"])["value"]
felt = drama.estimates.set_index(["statistic", "arm"])["value"]
own = edge[edge["strategies"] == "family"]
rest = edge[edge["strategies"] != "family"]

given(
    "Three, if you want",
    "Two is a longer",
    "Four is quicker",
    "five or six",
    "up to four",
    "half time",
)
given(
    "for two",
    "for three",
    "for four",
    "twelve turns",
    "table of four",
    "three things",
    "Beyond four",
)
given("With three", "With four", "with six", "three players", "games of four", "starter of four")
given("14 seconds", "four players", "half a minute", "game of four", "where zero")
says("38% of duels", felt["comebacks", 2])
says("about 19 turns", value["rounds", 3])
says("one game in five", felt["comebacks", 3])
says("less than half a percentage point", 100 * own["value"].abs().max())
says("about 22 minutes", value["minutes", 2])
says("two, 16 for", 2, value["minutes", 3])
says("and 13 for", value["minutes", 4])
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
