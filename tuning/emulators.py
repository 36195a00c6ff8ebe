"""Play the games behind the emulators that `rs.fit` keeps for the standard rules.

python -m tuning.emulators      takes a few minutes, and writes rummisim/fitting/emulators.json
"""

import json
from dataclasses import asdict

import numpy as np

from rummisim.fitting.rehearsal import STORED, STORED_RULES, rehearse
from rummisim.runs.tasks import Workforce

CANDIDATES, GAMES, SEED = 200, 300, 1


def main() -> None:
    tables, workforce = [], Workforce(None, None, None)
    for rules in STORED_RULES:
        with workforce.showing(CANDIDATES * GAMES):
            fields = asdict(rehearse(rules, SEED, workforce, players=CANDIDATES, games=GAMES))
        lines = [f'"names": {json.dumps(fields.pop("names"))}']
        lines += [f'"{name}": {np.round(each, 4).tolist()}' for name, each in fields.items()]
        tables.append(f'"{rules.players}": {{\n' + ",\n".join(lines) + "\n}")
    STORED.write_text("{\n" + ",\n".join(tables) + "\n}\n", "utf-8")


if __name__ == "__main__":
    main()
