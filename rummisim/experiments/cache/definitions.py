"""What the name of a built-in player or a preset stands for.

Code is left out, since a speed-up keeps the games; `BEHAVIOR_VERSION` speaks for it.
"""

from typing import Any

from rummisim._base.descriptions import changed_fields, digest
from rummisim.games.rummikub.ladder import LADDER
from rummisim.games.rummikub.trained import read_weights
from rummisim.rules import PRESETS, as_rules

_WEIGHTS = {
    **dict.fromkeys(("expert", "search"), (("expert", "wins"), ("expert", "score"))),
    "master": (("master", "wins"), ("master", "score"), ("master", "danger")),
}


def definition(name: str) -> dict[str, Any]:
    """Return a player's default parameters and its weights, a preset's switches, or nothing."""
    if name in PRESETS:
        return {"switches": digest(changed_fields(as_rules(name)))}
    if name not in LADDER:
        return {}
    defaults = {key: parameter.default for key, parameter in LADDER[name].accepted.items()}
    weights = [read_weights(*file).tolist() for file in _WEIGHTS.get(name, ())]
    return defaults | ({"weights": digest(weights)} if weights else {})


def still_holds(name: str, stored: dict[str, Any]) -> bool:
    """A new parameter is no change, since by default a player keeps its games."""
    today = definition(name)
    return digest(stored) == digest({key: today[key] for key in stored if key in today})
