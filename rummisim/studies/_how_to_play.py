"""What single tactics are worth against the setup's strategy, and how the strategies rank."""

import pandas as pd

from rummisim.experiments.tournaments import tournament
from rummisim.studies._parts import DoesNotApply, Part, Setup, with_gains

STRATEGIES = ("casual", "greedy", "expert")

_DEALS, _LADDER_DEALS = 10_000, 3_000
_TACTICS = (
    *("greedy", "minimal", "hoarder", "hoarder(alarm=3)", "keeper", "keeper(alarm=4)"),
    *("greedy(wait=2)", "greedy(wait=5)", "expert", "expert(aim=score)"),
)
_LADDER = ("novice", "random", "casual", "greedy", "keeper", "minimal", "hoarder", "expert")


def _playable(setup: Setup, names: tuple[str, ...]) -> list[str]:
    if setup.rules.players == 1:
        raise DoesNotApply("These rules have only one player.")
    return [name for name in names if setup.allows(strategies=name)]


def tactics(setup: Setup) -> pd.DataFrame:
    """One player of each tactic among the rivals. A gain is over `greedy` in the same seat."""
    rivals = [setup.strategy] * (setup.rules.players - 1)
    arms = {name: [name, *rivals] for name in _playable(setup, _TACTICS)}
    found = setup.compare(arms, _DEALS, statistic={"win_rate": "won", "score": "score"})
    return with_gains(found).rename(columns={"arm": "player"})


def ladder(setup: Setup) -> pd.DataFrame:
    deals, names = setup.count(_LADDER_DEALS), _playable(setup, _LADDER)
    return tournament(names, rules=setup.rules, deals=deals, **setup.running).estimates


PARTS = {"tactics": Part(tactics), "ladder": Part(ladder, by_strategy=False)}
