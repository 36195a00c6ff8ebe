won, score = "won", "score"
cell = worth.set_index(["sees", "keeps"])["value"]
limited = ["beginner", "family", "club", "champion"]
wins = letting_go.estimates.query("statistic == 'won'")["value"]
points = letting_go.estimates.query("statistic == 'score'").set_index("arm")["value"]

given("table of four", "is four of", "twenty kinds", "Four masters")
given("twelve plausible", "at twelve tables", "costs 30 points", "charge 100 points")
says("a million games", 2 * joker.deals)
says(
    "turns 23 wins in 100 into 30",
    joker.estimate("no joker", won),
    joker.estimate("one joker", won),
)
gain, paid = (elsewhere.difference("one joker", name) for name in (won, score))
says("It helps at all", gain.holds, paid.holds, gain.direction == "higher", len(plausible) == 12)
says("by 4 to 9 wins in 100", 100 * gain.least, gain.most)
says("by 7 to 16 points", paid.least, paid.most)
says("from 3.6 to 8.6", 100 * gain.least, 100 * gain.most)
lengths = rs.compare([rs.Rules()], statistic="turns", across=plausible, deals=500, seed=1)
longest, least = (
    sorted(found.tables, key=lambda table: found.tables[table].value)
    for found in (lengths.estimate(), gain)
)
says("at the two tables with the longest games", 2, set(longest[-2:]) == set(least[:2]))
to_the_end = kept.difference("until you go out", won)
cost = kept.difference("until you go out", score)
says(
    "gains wins at 8 tables and loses them at 1",
    sum(each.low > 0 for each in to_the_end.tables.values()),
    len(to_the_end.reversed),
)
says("gains wins at most tables", to_the_end.direction == "higher", len(to_the_end.unclear) < 5)
says("costs points at 11", sum(each.high < 0 for each in cost.tables.values()))
says("gains points at no table", all(each.low < 0 for each in cost.tables.values()))
says("at no cost in points", abs(letting_go.difference("until you go out", score).value) < 0.5)
never = kept.difference("never even open with it", score)
says("costs 13 to 39 points", -never.most, -never.least, never.holds)
keen = last_tile[last_tile["lasting"] <= 0.5].set_index("statistic")
dozy = last_tile[last_tile["lasting"] > 0.5].set_index("statistic")["value"][won]
keen_wins, keen_points = keen["value"][won], keen["value"][score]
says("At the five tables", len(keen_wins), keen["low"].min() > 0)
says("adds another 2 to 4 wins in 100", 100 * keen_wins.min(), keen_wins.max())
says("gains 2 to 4 wins in 100", 100 * keen_wins.min(), keen_wins.max())
says("and 1 to 3 points", keen_points.min(), keen_points.max())
says("At the other seven", len(dozy))
says(
    "about 1 win in 100 at best, and can lose 4", 0.01 * round(100 * dozy.max()), -100 * dozy.min()
)
by_table = last_tile.query("statistic == 'won'")
says("the less a kept joker brings", by_table["value"].corr(by_table["lasting"]) < -0.85)
says("brings 36 wins in 100", letting_go.estimate("until you go out", won))
says(
    "you open on your first turn, and go on to win",
    bool(lucky.turns[0].played) and lucky.winner == 0,
)
first = next(turn for turn in without.turns if turn.seat == 0 and turn.played)
says("draw 13 tiles", first.number // 4)
says("all but over", len(without.turns) - first.number < 8)
says(
    "A smaller rack is no help",
    all(prices.difference(f"{n} tiles, no joker", won).low < 0 for n in (12, 10, 8)),
)
second = (
    prices.estimate("14 with both", won).value - prices.estimate("14 with one joker", won).value
)
says(
    "adds 5 percentage points, a little less than the first",
    second,
    bool(second < prices.difference("14 with one joker", won).low),
)
says("The longer family keeps a joker, the more it wins", wins.is_monotonic_increasing)
says("lets go when a rival is on their last tile", points.idxmax() == "until a rival has 1")
says("but costs 13 points", -letting_go.difference("never even open with it", score).value)
says(
    "adds 6 or 7 percentage points",
    cell[:, "nothing"][limited].min(),
    cell[:, "nothing"][limited].max(),
)
says("adds over 20", cell[:, "jokers, always"].min())
says("adds only 1 percentage point", cell["everything", "nothing"])
says(
    "from 20 wins in 100 to 42",
    masters.estimate("no joker", won),
    masters.estimate("one joker", won),
)
says("about 150 turns", round(masters.estimate("one joker", "turns").value, -1))
says("last 45 turns, and hardly any is blocked", usual.turns, usual.blocked.high < 0.005)
says("needs 45", usual.turns)
given("hold ten tiles")
says(
    "The last column is lower again",
    bool((cell[:, "up to 10 tiles"] < cell[:, "jokers, unless to open"]).all()),
)
says("brings 42, but", 100 * letting_go.estimate("never even open with it", won).value)

# The README's finding.
says("(±0.1; 500,000 deals", margin(joker.estimate("one joker", won)))
