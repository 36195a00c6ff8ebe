won, score = "won", "score"
cell = worth.set_index(["sees", "keeps"])["value"]
limited = ["beginner", "family", "club", "champion"]
wins = letting_go.estimates.query("statistic == 'won'")["value"]
points = letting_go.estimates.query("statistic == 'score'").set_index("arm")["value"]

given("table of four", "is four of", "twenty kinds", "Four masters")
given("one or two tiles", "costs 30 points", "charge 100 points")
says("a million games", 2 * joker.deals)
says(
    "turns 23 wins in 100 into 30",
    joker.estimate("no joker", won),
    joker.estimate("one joker", won),
)
says("worth 14 points", joker.difference("one joker", score))
says("brings 36 wins in 100", letting_go.estimate("until you go out", won))
says(
    "it doubles your chances",
    bool(
        1.9
        < masters.estimate("one joker", won).value / masters.estimate("no joker", won).value
        < 2.2
    ),
)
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
says("The longer you keep a joker, the more you win", wins.is_monotonic_increasing)
says("when a rival is on their last tile", points.idxmax() == "until a rival has 1")
says("brings 42 wins in 100", letting_go.estimate("never even open with it", won))
says("gains about 2 points", letting_go.difference("until a rival has 1", score))
says("costs 13 points", -letting_go.difference("never even open with it", score).value)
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
