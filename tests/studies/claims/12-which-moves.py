given("twelve plausible", "table of four", "second half", "two jokers", "two ways of borrowing")
given("run of four or more", "group of four", "run of five or more", "keep three tiles")
rate = ladder.estimates_by_table.pivot(index="table", columns="arm", values="value")[list(steps)]
ours = rate.loc["family"]
three, plain = together.difference(), together.estimate("plain plays only")
first = ["borrow_end", "free_joker", "borrow_fourth"]
says(
    "Learn to borrow the end of a run, to free a joker, and to borrow the fourth",
    order == [*first, "split_run", "regroup", "substitute", "shift_run"],
)
says("wins 2 games in 100", plain)
says("these three moves it wins 19", len(first), together.estimate("three moves"))
says("all seven ways of rearranging it has its fair 25", len(harder), ours.iloc[-1])
says("The three add 11 to 18 wins in 100", 3, 100 * three.least, three.most, three.holds)
closed = {t: each.value / (0.25 - plain.tables[t].value) for t, each in three.tables.items()}
says("nearly half or more of what there is to gain", min(closed.values()))
says("three lessons close most", 3, sum(share > 0.5 for share in closed.values()) >= 10)
says("least at table 7", 7, three.tables["table 7"].value == three.least)
given("all three at once")
says("The other two can wait", 2, (0.25 - rate["+ regroup"]).max() < 0.05)
says("adds only 4 wins in 100 by itself", ours.iloc[1] - ours.iloc[0])
says("then adds 6 more", ours.iloc[2] - ours.iloc[1])

used = often.estimates.set_index("statistic")["value"]
says("frees a joker 1.1 times a game", used["free_joker"], used.idxmax() == "extend")
says("borrows an end about as often", abs(used["borrow_end"] - used["free_joker"]) < 0.25)
says("once in 8 games", 1 / used["shift_run"])

lost = {technique: worth.difference(technique) for technique in harder}
says("costs 10 of its 25 wins in 100", -lost["free_joker"].value, 0.25)
says("cost 8 and 6", -lost["borrow_end"].value, -lost["borrow_fourth"].value)
says(
    "These three and splitting a run are clearly missed at every table",
    3,
    {technique for technique in harder if lost[technique].holds} == {*first, "split_run"},
)
costs = worth.differences_by_table.pivot(index="arm", columns="table", values="value")
says(
    "Freeing a joker and borrowing an end matter most",
    set(costs.mean(axis=1).nsmallest(2).index) == set(first[:2]),
)
says("from 0.5 to 7 wins in 100", -100 * lost["regroup"].most, -lost["regroup"].least)
reach = {
    label: dict(player.parameters) for label, player in zip(worth.players, plausible, strict=True)
}
keenest = reach[costs.loc["regroup"].idxmin()]
says("keep track of many sets at once", keenest["sets"] >= 4 and keenest["miss"] <= 0.15)
says("live on regrouping", costs.loc["regroup"].idxmin() == "table 7")
says("are hardly missed", min(lost[name].least for name in ("shift_run", "substitute")) > -0.03)

# The README's finding.
says("they bring 17 wins in 100 (±0.5; 4,000 deals", three, margin(three))
