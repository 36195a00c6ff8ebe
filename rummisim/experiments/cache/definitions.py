"""What the name of a built-in player or a preset stands for.

Code is left out, since a speed-up keeps the games; `BEHAVIOR_VERSION` speaks for it.
"""

import itertools
from collections.abc import Iterable
from importlib.resources import files

from rummisim.experiments.cache.codec import changed_fields
from rummisim.experiments.cache.keys import digest
from rummisim.games.rummikub.ladder import LADDER
from rummisim.rules import PRESETS, as_rules


def definitions(words: Iterable[str]) -> dict[str, str]:
    """Return a checksum for each of these words that names a player or a preset."""
    names = sorted(set(words) & {*LADDER, *PRESETS})
    return {name: digest(_player(name) if name in LADDER else _preset(name)) for name in names}


def _preset(name: str) -> object:
    return changed_fields(as_rules(name))


def _player(name: str) -> object:
    """Return its default habits and limits, and its trained weights for each aim."""
    parameters = LADDER[name].accepted
    defaults = {key: parameter.default for key, parameter in parameters.items()}
    choices = [[(key, each) for each in p.choices] for key, p in parameters.items() if p.choices]
    weights = [
        digest(list(map(float, LADDER[name].weights(defaults | dict(chosen)))))
        for chosen in itertools.product(*choices)
    ]
    own = (
        file
        for file in files("rummisim").joinpath("games/rummikub/weights").iterdir()
        if file.is_file()
    )
    stored = [
        file.read_bytes().replace(b"\r\n", b"\n") for file in own if file.name.startswith(name)
    ]
    # A limit or a habit is off at 0 or None, so a new one leaves the old entries valid.
    in_use = {key: value for key, value in defaults.items() if value}
    return [in_use, sorted(set(weights)), sorted(digest(each.hex()) for each in stored)]
