import runpy
import sys
import tempfile
from unittest import mock

given("does all three", "four model players", "rating of 1", "timed five games", "seat four")

with tempfile.TemporaryDirectory() as again, mock.patch.object(sys, "argv", ["", again]):
    made = runpy.run_path("../examples/sample_table.py")
    is_same = [Path(again, p.name).read_bytes() == p.read_bytes() for p in (sheet, *records)]
says("The sample data are simulated", all(is_same))
truth = {name: dict(rs.Player(text).strategy.parameters) for name, text in made["TABLE"].items()}

rated = ratings.estimates.set_index("player")
others = rated.drop("Cy")
says("After 60 games, only Cy stands out", rated["n"].max(), rated["low"]["Cy"] > 1)
says("with a chance of 90%", rated["best"]["Cy"])
says("other three cannot be told apart", len(others), others["low"].max() < others["value"].min())
says("the one who overlooks least", min(truth, key=lambda name: truth[name]["blind"]) == "Cy")
says("Ann has 16 records", len(records))
says("since 16 games are few", len(records))

limits = fit.estimates.set_index("statistic")
miss, blind, ann = limits.loc["miss"], limits.loc["blind"], truth["Ann"]
says("about 40% of the time, and overlooks a tile about 20%", miss, blind)
says(
    "truth is 45% and 15%, well inside",
    ann["miss"],
    ann["blind"],
    miss["low"] < ann["miss"] < miss["high"],
    blind["low"] < ann["blind"] < blind["high"],
)
says("cannot tell how long", not limits["informative"]["blind_turns"])
says("keeps twelve players", len(fit.plausible))

kept, held, sharp = (advice.difference(name) for name in list(habits)[1:])
gain, saved = joker.difference(1), length.difference(18)
says("gain 27 to 57 wins in 100", 100 * sharp.least, sharp.most)
says("lose 5 to 9 by", -held.most, -held.least)
says("gains about 1 at best", 100 * kept.most)
says("adds 4 to 7", gain.least, gain.most)
says("racks of 18 save 3 to 5 minutes", 18, -saved.most, -saved.least)
says(
    "hold for every one of the twelve",
    len(fit.plausible),
    all(each.holds for each in (sharp, held, gain, saved)),
    not kept.holds,
)
