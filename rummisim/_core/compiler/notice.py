"""A word to someone who is waiting for the compiler. Logs and pipes are left alone."""

import sys
import threading

_PARTS = {
    "solvers.twist": "the solver for Twist",
    "solvers.french": "the solver for a grid",
    "solvers.restricted": "the solver for declared jokers and disturbed sets",
    "solvers.limited": "the solver for players with limits",
    "solvers": "the solver",
    "rummikub.bots": "the players",
    "rummikub": "the game",
    "discards": "the discard games",
    "dice": "the dice game",
    "counting": "the counter of odds",
}
_ANNOUNCED: set[str] = set()
_LOCK = threading.Lock()


def announce(*modules: str) -> None:
    """Name the parts that some kernel modules belong to, each only once."""
    with _LOCK:
        parts = [part for part in dict.fromkeys(map(_part, modules)) if part not in _ANNOUNCED]
        _ANNOUNCED.update(parts)
    if any(parts) and _is_watched():
        *others, last = filter(None, parts)
        named = f"{', '.join(others)} and {last}" if others else last
        text = f"Compiling {named}, on first use only. This takes some seconds."
        if "tqdm" in sys.modules:  # which moves a progress bar out of the way
            sys.modules["tqdm"].tqdm.write(text, sys.stderr)
        else:
            print(text, file=sys.stderr, flush=True)


def _part(module: str) -> str:
    return next((part for name, part in _PARTS.items() if f"._core.{name}." in module), "")


def _is_watched() -> bool:
    """Say whether there is a terminal, or a notebook that is not being run by a program."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    is_live = getattr(getattr(shell, "kernel", None), "_allow_stdin", False)
    return sys.stderr is not None and bool(is_live or sys.stderr.isatty())
