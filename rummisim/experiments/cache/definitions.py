"""What the name of a built-in player or a preset stands for.

Code is left out, since a speed-up keeps the games; `BEHAVIOR_VERSION` speaks for it.
"""

from collections.abc import Iterable
from importlib.resources import files

from rummisim.experiments.cache.codec import changed_fields
from rummisim.experiments.cache.keys import digest
from rummisim.games.rummikub.ladder import LADDER
from rummisim.rules import PRESETS, as_rules

_BORROWS_WEIGHTS = {"search": "expert"}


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
    prefix = _BORROWS_WEIGHTS.get(name, name)
    stored = [
        file.read_bytes().replace(b"\r\n", b"\n")
        for file in files("rummisim").joinpath("games/rummikub/weights").iterdir()
        if file.name.startswith(prefix)
    ]
    # A limit or a habit is off at 0 or None, so a new one leaves the old entries valid.
    in_use = {key: value for key, value in defaults.items() if value}
    return [in_use, sorted(digest(each.hex()) for each in stored)]
