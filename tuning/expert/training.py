"""Proximal policy optimisation (Schulman and others, 2017) of the expert's network."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_softmax

import rummisim as rs
from rummisim._core.rummikub.bots.expert import FEATURES, NEURONS, PLANS
from tuning.expert import learner
from tuning.network import Floats, Network
from tuning.ppo import advantages, gains

Table = tuple[rs.Rules, Sequence[str], int]  # rules, lineup, games a round

_SMOOTHING = 0.85
_EPOCHS = 2
_BATCH = 2048
_RATE = 3e-3
_EXPLORATION = 0.04  # the bonus for keeping plans open, at the start


def train(
    tables: Callable[[np.random.Generator], Iterable[Table]],
    *,
    aim: str,
    rounds: int,
    seed: int,
    start: ArrayLike | None = None,
) -> Floats:
    """Return weights tuned over some rounds of games, each round at the tables given."""
    rng = np.random.default_rng(seed)
    policy, critic = Network(FEATURES, NEURONS, PLANS, rng), Network(FEATURES, 64, 1, rng)
    if start is not None:
        policy.weights[:] = start
    played = 0
    for done in range(rounds):
        episodes, means = [], []
        for rules, lineup, games in tables(rng):
            numbers = range(played, played + games)
            new = learner.play(rules, lineup, numbers, weights=policy.weights, seed=seed, aim=aim)
            episodes += [episode for episode in new if len(episode[0])]
            means.append(np.mean([reward for _, reward in new]))
            played += games
        _improve(policy, critic, episodes, 1 - done / rounds, rng)
        if done % 10 == 0 or done == rounds - 1:
            rewards = " ".join(f"{mean:.2f}" for mean in means[:8])
            print(f"round {done + 1}, {played:,} games; first tables: {rewards}", flush=True)
    return policy.weights


def _improve(
    policy: Network,
    critic: Network,
    episodes: list[tuple[Floats, float]],
    remaining: float,
    rng: np.random.Generator,
) -> None:
    rows = np.concatenate([decisions for decisions, _ in episodes])
    features = rows[:, :FEATURES]
    values = critic(features)[:, 0]
    ends = np.cumsum([len(decisions) for decisions, _ in episodes])
    surplus = advantages(values, ends, [reward for _, reward in episodes], _SMOOTHING)
    targets = values + surplus
    surplus = (surplus - surplus.mean()) / surplus.std()
    chosen = np.eye(PLANS, dtype=np.float32)[rows[:, learner.PLAN].astype(int)]
    rate = _RATE * (0.05 + remaining)
    for _ in range(_EPOCHS):
        for batch in np.array_split(rng.permutation(len(rows)), len(rows) // _BATCH + 1):
            critic.descend(critic(features[batch]) - targets[batch, None], rate)
            logs = log_softmax(policy(features[batch]), axis=1)
            chances = np.exp(logs)
            ratio = (chances * chosen[batch]).sum(1) / rows[batch, learner.CHANCE]
            gain = gains(ratio, surplus[batch])[:, None] * (chosen[batch] - chances)
            spread = -chances * (logs - (chances * logs).sum(1, keepdims=True))
            policy.descend(-gain - _EXPLORATION * remaining * spread, rate)
