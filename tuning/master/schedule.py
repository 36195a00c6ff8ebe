"""The tables at which the master is trained. A round's log shows the first ten of a course."""

import rummisim as rs
from tuning.master.classroom import SELF, Table

_preset = rs.Rules.preset
_Schedule = dict[rs.Rules, dict[str, int]]  # games a round against each table of rivals, by rules

_USUAL: _Schedule = {
    rs.Rules(): {
        "expert": 1_600,
        SELF: 90,
        "wary_rider": 60,
        "free_rider": 30,
        "feeder": 30,
        f"{SELF} {SELF} wary_rider": 40,
        f"{SELF} {SELF} sprinter": 20,
        "greedy": 180,
        "hoarder": 90,
        "keeper": 90,
        "minimal": 30,
        "family": 30,
        f"expert {SELF} hoarder": 15,
    },
    rs.Rules(players=3): {
        "expert": 320,
        SELF: 60,
        "wary_rider": 50,
        "free_rider": 30,
        "feeder": 20,
        f"{SELF} wary_rider": 50,
        f"{SELF} sprinter": 20,
        "greedy": 40,
        "hoarder": 25,
    },
    rs.Rules(players=2): {"expert": 6, SELF: 2, "greedy": 10, "hoarder": 8, "keeper": 6},
    _preset("retail"): {"expert": 35, SELF: 10, "greedy": 35, "hoarder": 25, "keeper": 20},
    _preset("nz"): {"expert": 35, "greedy": 35, "hoarder": 40, "keeper": 15},
    _preset("mso"): {"expert": 4, "greedy": 5},
    _preset("four_jokers"): {"expert": 15, "greedy": 25, "hoarder": 15},
    _preset("xp"): {"expert": 8, "greedy": 25, "hoarder": 10},
    _preset("double"): {"greedy": 12, "hoarder": 5, "minimal": 10},
    _preset("river"): {"expert": 5, "greedy": 20, "hoarder": 8},
    _preset("machiavelli"): {"expert": 8, "greedy": 25, "hoarder": 15, "novice": 50},
    _preset("sabra"): {"greedy": 6},
    _preset("vatikan"): {"greedy": 6},
    _preset("french"): {"expert": 15, "greedy": 110, "keeper": 60},
    _preset("twist"): {"greedy": 20},
    rs.Rules(turn_seconds=30): {"greedy": 110},
    rs.Rules(turn_seconds=40): {"greedy": 50, "club": 15},
    rs.Rules(must_play="always"): {"greedy": 120},
    rs.Rules(partners=True): {f"expert {SELF} expert": 10, f"greedy {SELF} greedy": 15},
    rs.Rules(max_rounds=8): {"greedy": 25, SELF: 10},
    rs.Rules(rack_limit=18): {"expert": 10},
    rs.Rules(draw_penalty=10): {"greedy": 30, "expert": 15},
    rs.Rules(draw_count=2): {"greedy": 15, "expert": 8},
}
# The second course adds the tables at which the first leaves it behind the expert.
_WEAK_SPOTS: _Schedule = {
    _preset("vatikan"): {"expert": 800, "greedy": 40, "hoarder": 20},
    _preset("machiavelli"): {"expert": 200},
    _preset("tournament"): {"expert": 150, "greedy": 30},
    _preset("pressman"): {"novice": 50},
}
# The third adds games among its like, where a habit that pays among experts can be exploited.
_EQUALS: _Schedule = {
    rs.Rules(players=3): {SELF: 400, "expert": 300, f"{SELF} wary_rider": 100},
    rs.Rules(): {SELF: 300},
}


def _tables(schedule: _Schedule) -> list[Table]:
    return [
        Table(rules, rivals.split(), games)
        for rules, row in schedule.items()
        for rivals, games in row.items()
    ]


FIRST_COURSE = _tables(_USUAL)
SECOND_COURSE = _tables(_WEAK_SPOTS) + FIRST_COURSE
THIRD_COURSE = _tables(_EQUALS) + SECOND_COURSE
# The assessor learns from the solver of the plain game, and most from long endgames.
DANGER_TABLES = [
    Table(rs.Rules(), ["expert"], 220),
    Table(rs.Rules(), ["greedy"], 150),
    Table(rs.Rules(), ["keeper", "hoarder", "greedy"], 80),
    Table(rs.Rules(players=3), ["expert"], 80),
    Table(rs.Rules(players=2), ["greedy"], 15),
    Table(_preset("xp"), ["expert", "greedy"], 15),
    Table(_preset("machiavelli"), ["expert", "greedy"], 20),
]
