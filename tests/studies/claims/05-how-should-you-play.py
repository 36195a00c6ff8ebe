gain = 100 * worth.query("statistic == 'won'").set_index(["level", "arm"])["value"]
points = worth.query("statistic == 'score'").set_index(["level", "arm"])["value"]
cell = hoarding.set_index(["statistic", "sets", "tiles"])["value"].sort_index()
LOOK, ONCE, ALWAYS = (
    "overlook nothing",
    "keep jokers, unless to open",
    "keep jokers, never open with one",
)
FOURTH, HOLD = "keep a set's fourth tile", "keep three playable tiles"
WAIT, HOARD = "draw three before opening", "hoard until you hold 12"

given(
    "every hundred games",
    "one of four",
    "four players",
    "three others",
    "three sets",
    "four sets",
    "Five rules",
    "three people",
)
given(
    "fair share is 25%",
    "you hold 12",
    "Keeping three",
    "Waiting three",
    "six sets",
    "and 16 tiles",
    "at 20",
)
says(
    "from 25 wins in 100 to 49",
    family.estimate("play all you see", "won"),
    family.estimate(LOOK, "won"),
)
says("adds 2 wins in 100", gain["family", ONCE] / 100)
says("at almost no cost in points", bool(abs(points["family", ONCE]) < 0.5))
says("adds 4, but costs 5 points", gain["family", ALWAYS], -points["family", ALWAYS])
says("is useless or worse", all(gain["family", each] < 0.1 for each in (FOURTH, HOLD, WAIT, HOARD)))
says("lay about 20 tiles", cell["won", "6"].gt(0.3).idxmax())
says("a million games", family.deals * 4 * 8)
says(
    "makes no difference at all",
    family.difference(FOURTH, "won").low < 0 < family.difference(FOURTH, "won").high,
)
says("Never overlooking one adds 21", gain["beginner", LOOK])
says(
    "adds 2.5, and costs no points",
    gain["beginner", ONCE],
    found["beginner"].difference(ONCE, "score").high > 0,
)
says("loses 17", -gain["beginner", HOARD])
says("that you can. Keeping three back loses 4", 3, -gain["beginner", HOLD])
says("loses 1.4", -gain["beginner", WAIT])
says("adds 24", gain["family", LOOK])
says("your jokers. That adds 2", gain["family", ONCE])
says("gain to 4, but costs 5 points", gain["family", ALWAYS], -points["family", ALWAYS])
says("playable tiles. Keeping three back loses 4", 3, -gain["family", HOLD])
says("loses 12", -gain["family", HOARD])
says("apart adds 21", gain["club", LOOK])
says("at once, that adds 2", gain["club", ONCE])
says("which raises the gain from that rule to 4", gain["club", ALWAYS])
says("less than 0.3", abs(gain["club", FOURTH]))
says("loses 11", -gain["club", HOARD])
says("still worth 6", gain["champion", LOOK])
says("from the start adds 6", gain["champion", ALWAYS])
says("adds 2, at no cost in score", gain["champion", ONCE], bool(points["champion", ONCE] > 0))
says("still loses 2", -gain["champion", HOLD])
says(
    "costs you no wins, but it costs 21 points",
    found["champion"].difference(HOARD, "won").high > 0,
    -points["champion", HOARD],
)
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
says("until a rival is on their last tile", reply == rs.Strategy("family", joker="keep", alarm=1))
says("gains half a point", reply.gain)
says(
    "Hoarding pays only",
    bool((hoarding.query("statistic == 'won'").eval("high - value") < 0.02).all()),
)
says("a chance of 35%", 0.35, rs.Strategy("family", miss=0.35) == rs.Strategy("family"))
says("about once a game", round(draws[1].value) == 1)
says("makes 1.2 such draws", draws[1])
says("down to 0.7", draws[2])
says("wins 35 games in 100", sight["value"].iloc[2])
says("more than any tactic", bool(100 * sight["low"].iloc[2] - 25 > gain["family", ALWAYS]))
says(
    "Every oversight that you cure pays",
    sight["value"].is_monotonic_increasing,
    all(each.high - each.value < 0.1 for each in draws),
)
