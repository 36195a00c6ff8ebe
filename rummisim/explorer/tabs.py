"""An explorer for Jupyter: solve a rack, step through a game, play, or practise."""

from functools import partial
from typing import Any

from rummisim.rules import RulesLike, as_rules

Widget = Any


def explore(*, rules: RulesLike = "standard") -> Widget:
    """Return a widget with five tabs, to be shown in a notebook. It needs ipywidgets.

    - **Rack:** type a rack and a table; see the best play and, until you open, the odds.
    - **Replay:** choose a seed, a game and the players; step through the turns with all racks open.
    - **Threshold:** move the points needed to open; see how many dealt racks can. The chance is
      exact, or else labelled as a simulated estimate.
    - **Play:** play against any built-in strategy, with hints, undo and a review at the end.
    - **Puzzles:** find the play in one position after another, and see which techniques you miss.

    Parameters
    ----------
    rules
        A `Rules`, a preset's name or a TOML file. A tab that does not apply to them says so.
    """
    rules = as_rules(rules)
    try:
        import ipywidgets  # noqa: F401 (deferred, as are the tabs: it is optional)
    except ImportError as error:
        raise ImportError(
            "rummisim.explore needs ipywidgets, which is optional; run `pip install ipywidgets` "
            "or install rummisim with its `notebooks` extra, then restart Jupyter"
        ) from error
    from rummisim.explorer.play_tab import play_tab
    from rummisim.explorer.puzzles_tab import puzzles_tab
    from rummisim.explorer.rack_tab import rack_tab, replay_tab, threshold_tab
    from rummisim.explorer.widgets import tabbed

    tabs = {
        "Rack": rack_tab,
        "Replay": replay_tab,
        "Threshold": threshold_tab,
        "Play": play_tab,
        "Puzzles": puzzles_tab,
    }
    return tabbed({title: partial(make, rules) for title, make in tabs.items()})
