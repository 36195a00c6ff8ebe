"""The rules, the players and the columns in words, for a reader who has only the report."""

from collections.abc import Iterable
from dataclasses import fields

from rummisim._base.words import rules_in_words
from rummisim.games.rummikub.ladder import LADDER
from rummisim.games.strategies import Player, Strategy
from rummisim.rules import Rules, traits_of

_SETS = "A set is three or more tiles: a run in one colour, or one number in different colours."
_DISCARDS = f"Each turn takes a tile from the stock or the last discard, and discards one. {_SETS}"
_GAMES = {
    "okey": f"Each is dealt 14 tiles, and two tiles are wild. {_DISCARDS} Nothing is laid until a "
    "player wins, with a whole rack of sets or of pairs. The others then lose points.",
    "okey101": f"Each is dealt 21 tiles, and two tiles are wild. {_DISCARDS} A player opens with "
    "sets worth {opening_points} or with five pairs, and may then add to any set. The first with "
    "no tiles wins and scores -101, and the others score what they hold.",
    "american": f"Each is dealt 14 tiles. {_DISCARDS} A player opens with sets worth "
    "{opening_points}, and may then add to any set. The first with no tiles wins the value of the "
    "others' racks. These rules are a reconstruction.",
    "international": f"Each is dealt 14 tiles. {_DISCARDS} A player opens with sets worth "
    "{opening_points}, or goes out in one turn for a better score. The winner scores -100 or less, "
    "and the others score what they hold. These rules are a reconstruction.",
    "dice": "Each has five turns. A turn throws nine dice with tiles on their faces, and may "
    f"reroll any twice. Dice in sets score points, and the highest total wins. {_SETS}",
}
_OPENINGS = {"any": "one or more sets", "single": "one set", "run": "one run"}
_BLOCKED = {"fewest_tiles": "fewest tiles", "lowest_value": "lowest total of numbers"}
_SCORING = {
    "value": "Each loser pays the winner the numbers on their rack, a joker counting {}.",
    "count": "Everyone loses a point for each tile that they still hold.",
    "win": "The winner scores 1 point, and the others none.",
}
_TOLD = {"players", "colors", "values", "copies", "jokers", "rack_size", "opening_points", "game"}
_TOLD |= {"opening_sets", "blocked_winner", "scoring", "joker_penalty", "match_rank"}
# For the switches whose short labels would mean little to a stranger.
_AT_LENGTH = {
    "draw=river": "a draw takes two tiles and lays one face up, where anyone may take it to play",
    "twist=True": "jokers are of four kinds: plain, double, colour change and mirror",
    "grid=True": "sets may cross like the words of a crossword",
    "joker_rule=replace": "a joker on the table is freed only by the tile that it stands for",
    "joker_rule=rack_only": "a joker on the table is freed only by its tile, played from a rack",
    "joker_rule=locked": "a joker's set can only be extended until a rack tile takes its place",
    "joker_rule=new_set": "a joker is freed only by its tile, and must then join a newly laid tile",
    "unopened_penalty=True": "a rack that never opened counts 100, or 200 if it could have",
    "blocked_scoring=difference": "a blocked game's losers pay their rack less the winner's",
    "partners=True": "opposite seats are partners, who win and score together",
}
_MODEL = "is a model of {}, checked against very little data about people"
_PLAYERS = {
    "beginner": _MODEL.format("a newcomer"),
    "family": _MODEL.format("an ordinary player"),
    "club": _MODEL.format("a practised player"),
    "champion": _MODEL.format("a very strong player"),
    "random": "plays a random part of its rack",
    "novice": "lays sets and adds to them, but never rearranges the table",
    "casual": "lays what it can by rearranging a few sets",
    "greedy": "lays as many tiles as it can",
    "points": "lays as many points as it can",
    "keeper": "lays all it can, but keeps its jokers until the end is near",
    "minimal": "lays as little as it can, unless it can go out",
    "hoarder": "opens, and then draws until it can go out at once or the pool is empty",
    "saver": "lays all it can, less what its habits keep back",
    **dict.fromkeys(("expert", "search", "master"), "is a program trained to play well"),
}
_PLAYERS_ELSEWHERE = {
    "random": "chooses at random",
    "greedy": "makes whatever choice helps most at once",
    "expert": "also weighs what it may get next",
}
_SETTINGS = {
    "sets": "takes at most {} of the table's sets apart in a turn",
    "miss": "stops looking at each further set with a chance of {:.0%}",
    "tiles": "lays at most {} tiles in a turn",
    "blind": "overlooks a tile {:.0%} of the time",
    "without": "never finds these techniques: {}",
    "think_seconds": "is assumed to think for {:g} seconds a turn",
    "joker=reserve": "lays a joker only to avoid a draw",
    "joker=keep": "keeps jokers until it opens or the end is near",
    "joker=keep_from_start": "keeps jokers until the end is near, and does not open with them",
}
_COLUMNS = {
    "turns": "A turn is one player's move.",
    "rounds": "A round is one turn for each player.",
    "minutes": "Minutes follow from the players' assumed pace, and omit shuffling and scoring.",
    "blocked": "Blocked games are the percentage of games that end with nobody out of tiles.",
    "no_winner": "Games without a winner are a percentage of all games.",
    "win_rate": "A win rate is the percentage of games won.",
    "score": "Scores are in points per game, and the {best} score is best.",
    "chance": "A chance is the percentage of racks that hold an opening.",
    "opens_at_once": "Those who open on their first turn are a percentage of all players.",
    "never_opens": "Those who never open are a percentage of all players.",
    "opening_round": "The round of opening is the mean among those who open, from 1.",
    "won_gain": "A gain of one percentage point is one more win in a hundred games.",
    "first_seat": "The first seat's edge is the starter's win rate less the average seat's.",
    "fair_shares": "One fair share is winning as often as the others, and two is twice that.",
}


def the_rules(rules: Rules) -> str:
    """Return the rules as a paragraph."""
    usual = Rules() if traits_of(rules).has_table else Rules.preset(rules.game)
    told = _TOLD if traits_of(rules).has_table else {"players", "opening_points"}
    changed = [
        f"{each.name}={value}"
        for each in fields(rules)
        if each.name not in told
        and (value := getattr(rules, each.name)) != getattr(usual, each.name)
    ]
    others = "; ".join(_AT_LENGTH.get(each) or _phrase(each) for each in changed)
    game = _GAMES.get(rules.game, "").format(opening_points=rules.opening_points)
    table = f"The game has {_phrase(f'players={rules.players}')}."
    return f"{table} {game or _table_game(rules)}" + f" Other rules: {others}." * bool(others)


def _table_game(rules: Rules) -> str:
    worth = f", worth {rules.opening_points} or more" * (rules.opening_points > 1)
    opening = (
        "No opening is needed: everyone may use the table from the start."
        if rules.starts_opened
        else f"The opening, a first play, is {_OPENINGS[rules.opening_sets]} from the rack{worth}."
    )
    return (
        f"Each is dealt a rack of {rules.rack_size} from {rules.tiles} tiles: the numbers 1 to "
        f"{rules.values} in {rules.colors} colours, {rules.copies} of each, and "
        f"{_phrase(f'jokers={rules.jokers}')}. A turn lays tiles on the table, where all must end "
        f"in sets, or else draws. {_SETS} {opening} The first with no tiles wins. If nobody gets "
        f"there, the game is blocked, and the rack with the {_BLOCKED[rules.blocked_winner]} wins. "
        f"{_SCORING[rules.scoring].format(rules.joker_penalty)}"
    )


def _phrase(switch: str) -> str:
    words = rules_in_words(switch)
    return words[:1].lower() + words[1:]


def the_player(player: Player, rules: Rules) -> str:
    """Return a sentence or two on how a player plays."""
    strategy = player.strategy
    if not isinstance(strategy, Strategy):
        text = "is a bot that the report's maker supplied."
    elif not traits_of(rules).has_table:
        text = f"{_PLAYERS_ELSEWHERE[strategy.name]}."
    else:
        values = {key: each.default for key, each in LADDER[strategy.name].accepted.items()}
        traits = [
            words.format(value)
            for key, value in (values | dict(strategy.parameters)).items()
            if (words := _SETTINGS.get(key) or _SETTINGS.get(f"{key}={value}"))
            and (value or (key, value) == ("sets", 0))
        ]
        text = f"{_PLAYERS.get(strategy.name, 'is a built-in strategy')}."
        text += f" It {'; it '.join(traits)}." * bool(traits)
    if player.name and player.name != str(strategy):
        text += f" Its full name is {strategy}."
    if handicap := ", ".join(f"{rule}={value}" for rule, value in player.handicap.items()):
        text += f" In games, though not in the odds of racks, it has: {_phrase(handicap)}."
    return f"“{player}” {text}"


def the_columns(statistics: Iterable[str], rules: Rules) -> str:
    """Return what these statistics mean, with their units."""
    best = "lowest" if rules.lowest_wins else "highest"
    return " ".join(_COLUMNS[name].format(best=best) for name in statistics if name in _COLUMNS)
