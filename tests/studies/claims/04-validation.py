# What the sources say, and the setups.
given("a million racks", "solved two positions", "The Computer Journal, 2006", "zory.com.pl, 2023")
given("games for three", "four office regulars", "40 seconds", "2018 World Championship")
given("7 seconds for a draw and 9 for a play", "three players", "four games")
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
real, ending = rack.loc["real people"], endings.set_index(["arm", "statistic"])
inside = rack["value"].between(real["low"], real["high"])
says("loser holds 20 points", rack.loc["family"])
says("about as much left as real people", inside["family"])
says("below the score sheet's mean", rack.loc["family", "high"] < real["value"])
says("about 58 turns", ending.loc["family", "turns"])
says("hardly any is blocked", ending.loc["family", "blocked"]["high"] < 0.002)
says("over 80 points", rack.loc["hoarder"])
says("is also outside the band", rack.loc["champion", "low"] > real["high"])
says("the score sheet cannot tell", inside["beginner"], inside["club"])
says("sits at its edge", abs(rack.loc["greedy", "value"] - real["low"]) < 1)

weak, strong, best = shares["value"]
says("takes 0.70 fair shares and a `club` player 1.34", weak, strong)
says("close to the spread in the office", max(abs(office["value"] - [weak, strong])) < 0.1)
says("takes 2.2 fair shares", best, best > office["value"].max() + 0.5)

time = clock["value"]
says("fit every time", time["club", "share that fit"] == 1)
says("in 26 minutes on average", time["club", "minutes for four games"])
says("need 51 minutes", time["family", "minutes for four games"])
says("overrun more often than not", clock["high"]["family", "share that fit"] < 0.5)

says("44 of the 49 rows", values["source"].str.startswith("prototype").sum(), len(values))
written = pd.read_csv("../data/reference/values.csv", dtype=str).query(
    "source == 'prototype count'"
)
digits = [len(text.partition("e")[0].replace(".", "").lstrip("0")) for text in written["value"]]
rounded = [float(f"{value:.{n}g}") for value, n in zip(exact["rummisim"], digits, strict=True)]
says("agree to every digit that the prototype kept", rounded == list(written["value"].map(float)))

gaps = abs(new["value"].to_numpy() - old["value"].to_numpy())
says("within half a turn", gaps.max())
blocked = pd.DataFrame(
    {
        name: [lengths.estimate(name, "blocked").value, values["value"][f"blocked, {name}"]]
        for name in tables
    }
)
says(
    "about one game in 200",
    blocked["no jokers"].mean(),
    blocked["no jokers"].between(0.004, 0.006).all(),
)
says("hardly any otherwise", blocked.drop(columns="no jokers").max().max() < 0.001)

apart = (rates.set_index("check")["value"] - before.set_index("check")["value"]).abs()
says("Some pairs agree", (apart < 0.01).sum() >= 2)
says("more than 10 percentage points apart", apart["minimal wins, 2 players"])
agrees = jokers["prototype"].between(jokers["low"], jokers["high"])
says("interpretation, the programs agree", agrees.filter(like="greedy").all())
one = jokers.loc["keeper table, wins with jokers=1"]
says("more than 40% of the wins, and the prototype's 33%", one["value"], one["prototype"])
closed = retried["prototype"].between(retried["low"], retried["high"])
says("closes the gap for racks with no joker or with one", list(closed) == [True, True, False])
says("It overshoots", bool(retried["high"].iloc[2] < retried["prototype"].iloc[2]))
