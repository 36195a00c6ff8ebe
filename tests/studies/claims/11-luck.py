given("twelve plausible", "all twelve tables", "field of 16", "best of 16", "Sixteen players")
given("overlooks half as much", "four rounds", "four at a table", "all four racks", "four `family`")
given("one of four, with a chance of 25%", "two `family` players", "the next three", "four moments")
given("40% to 50%", "at half time", "four tables", "15 equal rivals", "three equal ones")
given("from half to one and a half times", "eight rounds against 15")

skill, deal, stuck, hard, plain = sources["value"]
says("skill accounts for 3% of who wins, and the racks that are dealt for 7%", skill, deal)
says("only a tenth of one game", skill + deal)
says("so that 14% is", stuck)
says("so that 33% is", plain)
says("The largest part", hard == sources["value"].max())
says("between 14% and 58%", stuck, stuck + hard)
says("half of the differences in total wins after about 30 games", 0.5, (1 - skill) / skill)

chance = known.pivot(index="table", columns="arm", values="value")
dealt = (chance["the deal"] - 0.25) / 0.75
says("always small, from 3% to 8%", dealt.min(), dealt.max())
says("of only 30% to 37%", chance["half time"].min(), chance["half time"].max())
says("is only 44% to 64%", chance["one round to go"].min(), chance["one round to go"].max())
says("runs from 2% to 41%", mixed["value"].min(), mixed["value"].max())
says("but under half", mixed["high"].max())
highest = sorted(mixed["value"].nlargest(4).index)
says("The four highest all seat the player of table 7", 4, 7, highest == [4, 5, 6, 7])
sharp = dict(plausible[7].parameters)
says("who overlooks few of the harder plays", sharp["sets"] == 6 and sharp["miss"] < 0.2)


def is_close(results):
    return results.players.query("not won").groupby("game")["tiles_left"].min() <= 2


close = rs.compare(["family"], statistic=is_close, deals=2_000, seed=1).estimate()
says("usually just a tile or a pair", close.low > 0.6)

odds = chances.pivot(index="turn", columns="seat", values="value")
favourite = odds.idxmax(axis=1)
tenth = game.turns[9]
says("One good draw on turn 10", odds[1].iloc[:20].diff().idxmax(), not tenth.played)
says("he stays so for over 40 turns", (favourite.iloc[10:] == 1).cummin().sum())
says("about one in six with two rounds to go", odds[2].iloc[-9], 2, game.winner == 2)

leads = found.set_index(["field", "by", "rounds"])["value"].sort_index()
star, graded = leads["one star"], leads["evenly graded"]
says("After a day of 8 rounds", 8)
says("about one tournament in five", star[:, 8].mean())
says("between 32 and 64 rounds", 32, 64, star[:, 32].max() < 0.5 < star[:, 64].min())
says("128 rounds are not yet enough", 128, graded.max() < 0.5)
says("or a shade better", 0 < (leads[:, "wins"] - leads[:, "points"]).mean() < 0.03)
by = stars.pivot(index="table", columns=["rounds", "by"], values="value")
says("in 12% to 60% of", by[4].min().min(), by[4].max().max())
edge = by.xs("wins", axis=1, level="by") - by.xs("points", axis=1, level="by")
says("makes little difference", edge.abs().max().max() < 0.1, abs(edge.mean().mean()) < 0.02)
quick, slow = by[by[4].min(axis=1) > 0.45], by[by[32].max(axis=1) < 0.47]
says("At three tables whose", len(quick), quick[4].max().max() < 0.61)
says("4 rounds give the star about an even chance, and 32", 4, 32, quick[32].min().min() > 0.98)
says("At three others, `family` among them, 32 rounds", len(slow), 32, "family" in slow.index)

after_sharp, after_dull = (sitting.estimate(name).against(0) for name in neighbours)
says("costs 1 to 4 wins in 100, at every table", -100 * after_sharp.most, -after_sharp.least)
says("you do worse at all", after_sharp.holds, after_sharp.direction == "lower")
says("gains up to 7", 100 * after_dull.most)
says("you do better at 10", 12 - len(after_dull.unclear), not after_dull.reversed)
says("by 4 wins in 100 for", after_dull)
says("the other two are unclear", len(after_dull.unclear))

# The README's finding.
start = known.query("arm == 'the deal'").iloc[0]
spread, games = margin(start)
says("settle 7% of who wins (±2; 300 games", dealt["family"], spread / 0.75, games)
weak, strong = milder.estimate("beginner"), milder.estimate("club")
says("The direction is the same", weak.low > 0 > strong.high)
says("only about 1 win in 100", round((weak.value - strong.value) / 2, 2))
