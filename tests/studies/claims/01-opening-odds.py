at = odds.set_index(["rack", "points"])["value"]
waiting, win = wait.set_index("draws")["waiting"], rate["value"]
whole = rs.draws_to_open()

given("four of", "worth 30 points", "for 31 points", "nine to eleven", "five draws", "ten draws")
given("game of four", "six tiles in sets", "fair share is 25%", "half of the box")
says("Half of all racks", 1 - waiting[0])
says("is 49.8%", 1 - waiting[0])
says("it is 95%, and without one it is 35%", at["one joker", 30], at["no joker", 30])
says("about five tiles", whole["chance"] @ whole.index / waiting[0])
says("has no set at all", not rs.solve(mine.rack, opened=True))
says("The small cliff", bool(at["no joker", 30] - at["no joker", 31] > 0.04))
says("29% of racks", 1 - at["no joker", 0])
says("One player in five", waiting[5])
says("One player in 30", waiting[10])
says("hold 59 tiles", rs.largest_unopenable_rack())
says("count for as much as jokers", bool(win["in sets", 9] > win["jokers", 2]))
says("does about as well", bool(abs(win["in sets", 6] - win["jokers", 1]) < 0.015))
says("wins 17%", win["in sets", 0])
says("win 30% against 19%", win["opens at once", 1], win["opens at once", 0])
says("identical tiles hurt", bool(win["twins", 0] > win["twins", 1] > win["twins", 2]))
spread = win["points", 120] - win["points", 60]
by_twins, by_sets = win["twins", 0] - win["twins", 2], win["in sets", 9] - win["in sets", 0]
says("each matters much less", bool(spread > 0 and max(spread, by_twins) < by_sets / 2))
