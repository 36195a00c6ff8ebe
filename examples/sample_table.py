"""Write the simulated score sheet and records that the notebook "Your own table" reads.

python examples/sample_table.py FOLDER
"""

import sys
from pathlib import Path

import pandas as pd

import rummisim as rs

TABLE = {
    "Ann": "family(miss=0.45, blind=0.15, blind_turns=3)",
    "Bob": "family(miss=0.35, blind=0.2)",
    "Cy": "family(miss=0.3, blind=0.05, joker=keep)",
    "Di": "family(miss=0.5, blind=0.1)",
}
GAMES, RECORDS = 60, 16

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
run = rs.simulate(GAMES, strategies=TABLE, seed=1)
sheet = run.players.pivot(index="game", columns="strategy", values="score")[list(TABLE)]
sheet = sheet.set_axis(pd.RangeIndex(1, GAMES + 1, name="Game"))
with (folder / "scores.csv").open("w", newline="") as file:
    file.write("Simulated games between four model players\n")
    sheet.to_csv(file, lineterminator="\n")

for game in range(RECORDS):
    names = run.players.query("game == @game")["strategy"].tolist()
    record = rs.Record.of(run.replay(game), seat=names.index("Ann"), names=names)
    lines = [line for line in str(record).splitlines() if not line.startswith("rivals:")]
    text = "\n".join(["# A simulated game, as Ann saw it.", *lines, ""])
    (folder / f"ann-{game + 1:02}.txt").write_text(text, "utf-8")
