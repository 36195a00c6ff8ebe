import pytest

import rummisim as rs

pettingzoo_test = pytest.importorskip("pettingzoo.test")
Environment = pytest.importorskip("rummisim.environment").Environment


# PettingZoo warns of every dict observation, but for those of its own games.
@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Observation")
@pytest.mark.parametrize("rules", ["standard", "river"])
def test_pettingzoos_own_checks(rules):
    pettingzoo_test.api_test(Environment(rules), num_cycles=100)
    pettingzoo_test.seed_test(lambda: Environment(rules), num_cycles=100)


@pytest.mark.slow
def test_always_taking_the_first_play_is_greedy():
    env, rewards = Environment(), {}
    env.reset(seed=1)
    env.reset()
    for agent in env.agent_iter():
        seen, rewards[agent], over, _, _ = env.last()
        rack = env.game.racks[env.possible_agents.index(agent)]
        assert seen["observation"][:53].tolist() == [rack.count(tile) for tile in env.tiles]
        env.step(None if over else seen["action_mask"][1])
    scores = rs.simulate(2, seed=1, threads=1).replay(1).scores
    assert rewards == dict(zip(env.possible_agents, scores, strict=True))


def test_the_encoder_sees_what_the_mover_is_shown():
    env = Environment("river")
    env.reset(seed=1)
    for _ in range(12):
        seen, encoded = env.last()[0], env.encoder.observe(env.game.view())
        assert all((seen[name] == encoded[name]).all() for name in seen)
        env.step(seen["action_mask"].nonzero()[0][-1])


@pytest.mark.parametrize("cut_short", [["player_0"], [f"player_{seat}" for seat in range(4)]])
def test_a_truncated_game_ends_without_another_move(cut_short):
    env = Environment()
    env.reset(seed=1)
    env.truncations |= dict.fromkeys(cut_short, True)
    for _ in env.agent_iter(10):
        assert env.last()[3]
        env.step(None)
    assert (env.agents, env.game.turn) == ([], 1)


def test_bad_input_is_refused():
    env = Environment()
    env.reset(seed=1)
    with pytest.raises(ValueError, match="action 70 is masked"):
        env.step(70)
    assert env.game.turn == 1
    with pytest.raises(ValueError, match="for okey use Game"):
        Environment("okey")
