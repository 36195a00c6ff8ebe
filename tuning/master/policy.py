"""Proximal policy optimisation (Schulman and others, 2017) of the gate and the chooser."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax

from rummisim._core.rummikub import candidates
from rummisim._core.rummikub.bots import expert
from rummisim._core.rummikub.bots.expert import FEATURES, NEURONS
from rummisim._core.rummikub.bots.master.inputs import POSITION_FEATURES
from rummisim._core.rummikub.bots.master.mind import MIND
from rummisim.games.rummikub.ladder import read_weights
from tuning.master.classroom import Classroom, Table
from tuning.master.student import OPTIONS, SECRETS
from tuning.network import Floats, Network
from tuning.ppo import advantages, gains

Rows = NDArray[np.void]

_SMOOTHING = 0.8
_EPOCHS = 2
_BATCH = 2048
_RATE = 2e-3
_EXPLORATION = 0.01  # the bonus for keeping options open, at the start
_HALF_PACE = 70  # the round by which the rate has halved
_FORGETTING = 0.1  # of the mean, in a round
_CRITIC_ROUNDS = 2  # at the start, in which the critic alone learns
_NEVER = -1e4  # the rating of a choice that is not open
_SCORE_SCALE = 150
_SOFTENING = 0.8  # of the expert's ratings, so that the student tries other things
# The expert's plan that each kind of play starts out as.
_PLANS = {
    candidates.LARGEST: expert.ALL,
    candidates.JOKERS_KEPT: expert.ALL_BUT_JOKERS,
    candidates.SMALL: expert.LITTLE,
    candidates.PART: expert.LITTLE,
    candidates.ALL_BUT_ONE: expert.ALL_BUT_JOKERS,
    candidates.HIGHEST_VALUE: expert.ALL,
}


def like_expert(rng: np.random.Generator, aim: str) -> Floats:
    """Return a policy that rates plays as the expert rates its plans, but shuns danger."""
    taught = Network(FEATURES, NEURONS, expert.PLANS, rng)
    taught.weights[:] = read_weights("expert", aim)
    gate, chooser = Network.like(MIND["gate"], rng), Network.like(MIND["chooser"], rng)
    for net, plans in ((gate, range(expert.PLANS)), (chooser, _PLANS.values())):
        net.first[:, :NEURONS] = 0
        net.first[: FEATURES + 1, :NEURONS] = taught.first
        net.second[: NEURONS + 1] = taught.second[:, list(plans)] * _SOFTENING
    chooser.second[0, [candidates.PART, candidates.ALL_BUT_ONE]] -= 1
    chooser.first[:, -1] = 0
    chooser.first[1 + POSITION_FEATURES, -1], chooser.second[-1] = 2, -1
    return np.concatenate([gate.weights, chooser.weights])


def unsure(policy: Floats, confidence: float) -> Floats:
    """Return a policy with its plans' ratings scaled down, so that a student tries other plans."""
    gate, scaled = Network.like(MIND["gate"], np.random.default_rng(0)), policy.copy()
    scaled[gate.first.size : gate.weights.size] *= confidence
    return scaled


def train(
    tables: Sequence[Table],
    start: Floats,
    danger: Floats,
    *,
    aim: str,
    rounds: int,
    seed: int,
    has_other_plays: bool = False,
) -> Floats:
    """Play so many rounds at all the tables, and return the mean of the recent policies."""
    rng = np.random.default_rng(seed)
    gate, chooser = Network.like(MIND["gate"], rng), Network.like(MIND["chooser"], rng)
    gate.weights[:], chooser.weights[:] = np.split(start, [len(gate.weights)])
    critic = Network(POSITION_FEATURES + SECRETS, 96, 1, rng)
    classroom = Classroom(seed, has_other_plays=has_other_plays)
    means, policy, average = [], start, start
    for done in range(rounds):
        classroom.teach(aim, policy, danger)
        rows, ends, rewards, mean = _play_round(classroom, tables, aim)
        learners = (gate, chooser) if done >= _CRITIC_ROUNDS else None
        _improve(learners, critic, rows, ends, rewards, 1 / (1 + done / _HALF_PACE), rng)
        policy = np.concatenate([gate.weights, chooser.weights])
        average = average + _FORGETTING * (policy - average)
        means.append(mean)
        if done % 10 == 9:
            recent = " ".join(f"{reward:.3f}" for reward in np.mean(means[-10:], axis=0)[:10])
            print(f"round {done + 1}, {classroom.played:,} games; tables: {recent}", flush=True)
    return average


def _play_round(
    classroom: Classroom, tables: Sequence[Table], aim: str
) -> tuple[Rows, NDArray[np.intp], Floats, list[float]]:
    """Return the decisions, where each seat's game ends and its reward, and each table's mean."""
    decisions, lasts, rewards, means = [], [], [], []
    for table in tables:
        rows, outcomes = classroom.decisions(table)
        by_score = aim == "score" and table.rules.scoring != "win"
        scale = _SCORE_SCALE if table.rules.scoring == "value" else table.rules.rack_size
        by_seat = outcomes.scores / scale if by_score else outcomes.won
        is_last = np.diff(rows["game"] * table.rules.players + rows["seat"], append=-1) != 0
        decisions.append(rows)
        lasts.append(is_last)
        rewards.append(by_seat[rows["game"][is_last], rows["seat"][is_last]])
        means.append(float(by_seat[outcomes.places == 0].mean()))
    ends = np.flatnonzero(np.concatenate(lasts)) + 1
    return np.concatenate(decisions), ends, np.concatenate(rewards).astype(np.float32), means


def _improve(
    learners: tuple[Network, Network] | None,
    critic: Network,
    rows: Rows,
    ends: NDArray[np.intp],
    rewards: Floats,
    pace: float,
    rng: np.random.Generator,
) -> None:
    known = np.hstack([rows["position"], rows["secrets"]])
    values = critic(known)[:, 0]
    surplus = advantages(values, ends, rewards, _SMOOTHING if learners else 0.99)
    targets = values + surplus
    surplus = (surplus - surplus.mean()) / surplus.std()
    rate, bonus = _RATE * pace, _EXPLORATION * pace**2
    for _ in range(_EPOCHS):
        for batch in np.array_split(rng.permutation(len(rows)), len(rows) // _BATCH + 1):
            critic.descend(critic(known[batch]) - targets[batch, None], rate)
            if learners:
                chose = rows["options"][batch] > 1
                _step_gate(learners[0], rows, batch, surplus, rate, bonus)
                _step_chooser(learners[1], rows, batch[chose], surplus, rate, bonus)


def _step_gate(
    gate: Network, rows: Rows, batch: NDArray[np.intp], surplus: Floats, rate: float, bonus: float
) -> None:
    ratings = gate(rows["position"][batch])
    ratings[~rows["may_hold"][batch], expert.HOLD] = _NEVER
    chosen, chance = rows["plan"][batch], rows["plan_chance"][batch]
    gate.descend(-_slopes(ratings, chosen, chance, surplus[batch], bonus), rate)


def _step_chooser(
    chooser: Network,
    rows: Rows,
    batch: NDArray[np.intp],
    surplus: Floats,
    rate: float,
    bonus: float,
) -> None:
    owner, option = np.nonzero(np.arange(OPTIONS) < rows["options"][batch, None])
    row, each = batch[owner], np.arange(len(owner))
    kinds = rows["kinds"][row, option]
    ratings = chooser(np.hstack([rows["position"][row], rows["plays"][row, option]]))
    table = np.full((len(batch), OPTIONS), _NEVER, np.float32)
    table[owner, option] = ratings[each, kinds]
    slope = _slopes(table, rows["chosen"][batch], rows["chance"][batch], surplus[batch], bonus)
    slopes = np.zeros_like(ratings)
    slopes[each, kinds] = -slope[owner, option]
    chooser.descend(slopes, rate)


def _slopes(
    ratings: Floats, choices: NDArray[np.intp], chance: Floats, surplus: Floats, bonus: float
) -> Floats:
    """Return what each rating is worth raising, for choices that were made with a `chance`."""
    logs = log_softmax(ratings, axis=1)
    chances, chosen = np.exp(logs), np.arange(ratings.shape[1]) == choices[:, None]
    spread = -chances * (logs - (chances * logs).sum(1, keepdims=True))
    weights = gains(chances[chosen] / chance, surplus)
    return np.asarray(weights[:, None] * (chosen - chances) + bonus * spread)
