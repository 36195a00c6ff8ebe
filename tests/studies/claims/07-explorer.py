puzzle = replay.turns[20]
says("there is a way to lay it", str(view.rack) == "B3", len(move.rack) == 0)
says("drew a tile, and lost", len(puzzle.drawn) == 1, replay.winner != puzzle.seat)
disturbed = {str(each) for each in view.table} - {str(each) for each in move.table}
says("Three sets are disturbed", len(disturbed))
says("comes off the end of its run", any("R1 K1 O1" in step for step in move.steps))
says("may take that many apart", rs.Strategy("family", sets=3) == rs.Strategy("family"))
says("the ending that it missed", game.winner == puzzle.seat == 0)

given("twelve plausible")
often = missed.estimate()
says("most games, somebody could", often.against(0.5).holds, often.least > 0.5)
says("in 89% of `family` games, and in 81% to over 99%", often, often.least, often.most)
says("after five draws, it has only a 41% chance", len(odds.within) - 1, odds.within[5])
