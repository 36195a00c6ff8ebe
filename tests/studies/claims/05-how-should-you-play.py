cell = hoarding.set_index(["statistic", "sets", "tiles"])["value"].sort_index()
LOOK, HOLD, HOARD = "overlook nothing", "keep three playable tiles", "hoard until you hold 12"
gain = {name: habits.difference(name, "won") for name in list(HABITS)[1:]}
night = {name: evenings.difference(name, "evening") for name in list(jokers)[1:]}
MILD, TO_THE_END, NEVER = night


def gains_at(found):
    return [table for table, each in found.tables.items() if each.low > 0]


def loses_at(found):
    return [table for table, each in found.tables.items() if each.high < 0]


given("one of four", "four players", "three others", "three people", "fair 25", "the twelve")
given("you hold 12", "Keeping three", "six sets", "and 16 tiles", "at 20", "costs you 30 points")
given("evenings of five", "the two could", "drawing three", "table of four", "games of four")
says("adds 23 wins in 100", gain[LOOK])
says("runs from 19 to 67", 100 * gain[LOOK].least, 100 * gain[LOOK].most)
says("it dwarfs every tactic", all(gain[LOOK].least > 5 * gain[n].most for n in gain if n != LOOK))
says("loses at all of them", gain[HOLD].holds, gain[HOARD].holds, gain[HOLD].most < 0)
says("costs 3 to 8 wins in 100", -100 * gain[HOLD].most, -gain[HOLD].least)
says("costs 13 to 23", -100 * gain[HOARD].most, -100 * gain[HOARD].least)
says("gains at no table", not gains_at(gain["keep a set's fourth tile"]))
says("Nor does drawing before", not gains_at(gain["draw three before opening"]))
says("that is three", 3, rs.Strategy("family", sets=3) == rs.Strategy("family"))
says("at half of the tables", len(gains_at(evenings.difference(TO_THE_END, "won"))) / 12)
says("clearly helps at none", not gains_at(night[TO_THE_END]))
says(
    "gains 4 games in 100 and loses 2 evenings in 100",
    evenings.difference(NEVER, "won"),
    -night[NEVER].value,
)
says("as many as 12 in 100", -night[NEVER].least, night[NEVER].holds)
says("evenings at seven tables", len(loses_at(night[TO_THE_END])))
mild = [night[MILD].tables[table].value for table in gains_at(night[MILD])]
says(
    "gains 1 or 2 evenings in 100 at three tables",
    100 * min(mild),
    max(mild),
    len(mild),
    night[MILD].low > 0,
)
says("loses as much at two", len(loses_at(night[MILD])), night[MILD].least > -0.025)
order = evenings.differences_by_table.query("statistic == 'evening'").groupby("table")["value"]
says("the fewer evenings you win", order.is_monotonic_decreasing)
four, two = (tried[players][0] for players in (4, 2))
added = four.differences
says("none of them clearly improves", (added["low"] < 0).all())
says("three make things worse", (added["high"] < 0).sum())
pairs = two.difference("… and pairs, even if you must draw")
says("then draw adds 2 wins in 100", pairs, pairs.low > 0)
FREEZE = "… and lay nothing while a rival has one tile"
says("loses in both", four.difference(FREEZE).high < 0, two.difference(FREEZE).high < 0)
strong, weak = tried[4][1].estimates["value"]
says("wins 12% of", strong, weak < 0.01)
level = levels.differences_by_table.set_index(["statistic", "table", "arm"])
looking = level["value"].xs(("won", LOOK), level=("statistic", "arm"))
says(
    "adds 7 wins in 100, against over 20",
    looking["champion"],
    100 * looking[["beginner", "club"]].min(),
)
says(
    "need the same advice",
    all(
        level["high"]["won", each, habit] < 0
        for each in ("beginner", "club")
        for habit in (HOLD, HOARD)
    ),
)
says("no longer costs wins", level["high"]["won", "champion", HOARD] > 0)
says("about 20 points a game", round(-level["value"]["score", "champion", HOARD], -1))
says("lay about 20 tiles", cell["won", "6"].gt(0.3).idxmax())
says("goes out with 20 tiles", len(coup.turns[-1].played), coup.winner == 0)
says("wins 1 or 2", cell["won", "2", 12], cell["won", "4", 12])
given("games in 100")
says("It breaks even", bool(abs(cell["won", "6", 16] - 0.25) < 0.02))
says(
    "everywhere but in the bottom right corner",
    list(cell["score"][cell["score"] > 0].index) == [("any", 30)],
)
says("Under 1% of the games", cell["blocked"].max())
says(
    "wins 13% of these games, keeping jokers wins 22%, and hoarding as well wins 44%",
    *(sharp.estimate(arm, "won") for arm in ("play all you see", "keep jokers", "hoard too")),
)
says("wins 56%", sharp.estimate("master", "won"))
says(
    "from 4% to 6%",
    ordinary.estimate("play all you see", "won"),
    ordinary.estimate("keep jokers", "won"),
)
says(
    "nothing else helps",
    all(
        ordinary.difference(arm, "won").low < 0 for arm in ("feed one tile at a time", "hoard too")
    ),
)
says(
    "Hoarding pays only",
    bool((hoarding.query("statistic == 'won'").eval("high - value") < 0.02).all()),
)
says("a chance of 35%", 0.35, rs.Strategy("family", miss=0.35) == rs.Strategy("family"))
given("once or twice a game", "up to three sets")
says("draws once or twice", 2, 1 < draws[1] < 2)
says("makes 1.4 such draws", draws[1])
says("down to 0.9", draws[2])
says("wins 34 games in 100", sight.estimate(0.2, "won"))
says("than any tactic brings", sight.estimate(0.2, "won").low > four.estimates["high"].max())
says(
    "Every oversight that you cure pays",
    sight.estimates.query("statistic == 'won'")["value"].is_monotonic_increasing,
)

# The README's finding.
says("(±1.2; 1,500 deals", margin(gain[LOOK]))
says("It helps at every table", gain[LOOK].holds)
says("Even then it loses on points", cell["score", "6", 20] < 0)
given("until you hold 12 tiles")
given("the other two")
