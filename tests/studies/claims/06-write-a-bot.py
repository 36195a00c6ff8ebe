given("three `greedy` players", "a fair share is 25%", "With two players")
given("Two experts")
are_its_limits = rs.Strategy("family", sets=3, miss=0.35, tiles=12) == rs.Strategy("family")
says("at most three sets apart", 3, are_its_limits)
says("at most 12 tiles", 12, are_its_limits)
says("laid all 15 at once", len(game.turns[-1].played), game.turns[-1].seat == 0)

wins = [sweep.estimate(alarm, "won") for alarm in alarms]
says("wins 60% of its games", wins[0])
early = [each.value for each in wins[:6]]
says("The longer the bot holds its nerve, the more it wins", early == sorted(early, reverse=True))
says("does no better than", sweep.estimate(8, "won").low < 0.25)
says(
    "wins less often and yet scores more",
    sweep.difference(1, "won").high < 0,
    sweep.difference(1, "score").low > 0,
)
turns = [sweep.estimate(alarm, "turns").value for alarm in alarms]
says("The games stay about as long", max(turns) < 1.15 * min(turns))
says("almost none is blocked", max(sweep.estimate(each, "blocked").high for each in alarms) < 0.01)
says("the gaps are far wider than the intervals", wins[0].low - wins[1].high > 0.04)

for quotation, kind in (("from 75% to 89%", "no"), ("from 25% to 1%", "with")):
    arms = (f"plays all, {kind} limits", f"patient, {kind} limits")
    says(quotation, *(limited.estimate(arm, "won") for arm in arms))
says("Patience backfires", limited.difference("patient, with limits", "won").high < -0.1)

says("in 82% of their games", duel.estimate("closer", "won"))
says("but `closer` wins 82%", duel.estimate("closer", "won"))
says(
    "47% of its games end blocked, against 5%",
    duel.estimate("closer", "blocked"),
    duel.estimate("expert", "blocked"),
)

habits = dict(reply.parameters)
says("keep its jokers from the start", habits["joker"] == "keep_from_start")
says("ignore its rivals' racks", habits["alarm"] == 0)
says("adds about 4 percentage points", reply.gain, reply.confirmed)
given("three ordinary")
given("twelve plausible")
hoarded = hoarding.estimate("patient")
says("wins 0.5% to 4.5% of its games", hoarded.least, hoarded.most)
says(
    "can afford to be patient",
    hoarding.difference("patient").holds,
    hoarding.estimate("patient").most < 0.25,
)
