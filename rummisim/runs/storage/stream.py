"""Playing a run into a folder, going on from whatever is there."""

import contextlib
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

from rummisim._base.checks import flag, quoted, warn, whole_number
from rummisim._base.files import PathLike, as_path, reporting, write_whole
from rummisim.games.families import family_of
from rummisim.games.rummikub.warm_up import warm_up
from rummisim.games.strategies import Bot
from rummisim.runs.dispatch import dispatch
from rummisim.runs.frames import as_read, recorded_among
from rummisim.runs.sources import SAMPLE
from rummisim.runs.storage import chunks, folders, manifest, reader
from rummisim.runs.storage.chunks import Chunk, ForeignChunk, Place
from rummisim.runs.storage.manifest import MANIFEST, TABLES, Manifest, bot_code, playing
from rummisim.runs.tasks import Games, Workforce

MAX_SHARDS = 100_000
_GO_ON = "; finished chunks are kept, and the same command goes on from them"


class Request:
    """What to play, and where to. A run there keeps its own value of what is `unsaid`."""

    def __init__(
        self,
        manifest: Manifest,
        unsaid: frozenset[str],  # of "seed" and "rotate"
        out: PathLike | None,
        overwrite: bool,
        shard: object,
        same_bots: bool = False,  # the user vouches that changed bots play as they did
    ) -> None:
        self.unsaid, self.overwrite = unsaid, flag("overwrite", overwrite)
        self.shard = index, count = _checked_shard(shard, manifest.games)  # from 0, and how many
        if out is None and (overwrite or shard is not None):
            option = "overwrite" if overwrite else "shard"
            raise ValueError(f"{option} needs --out PATH (out= in Python)")
        self.indices = range(manifest.games * index // count, manifest.games * (index + 1) // count)
        self.manifest = replace(manifest, bot_code=bot_code(c.settings for c in manifest.cells))
        self.out = None if out is None else as_path(out)
        self.folder, self.same_bots = self.out or Path(), flag("same_bots", same_bots)


def left_unsaid(**options: object) -> frozenset[str]:
    return frozenset(name for name, value in options.items() if value is None)


def _checked_shard(shard: object, games: int) -> tuple[int, int]:
    """Shard 0 is shard N, so that job arrays may count from either 0 or 1."""
    if shard is None:
        return 0, 1
    if not isinstance(shard, tuple | list) or len(shard) != 2:
        raise ValueError(
            f"shard must be a pair such as (3, 8), the third of eight; got {quoted(shard)}"
        )
    count = whole_number("the number of shards", shard[1], 1, min(games, MAX_SHARDS))
    return (whole_number("the shard", shard[0], 0, count) - 1) % count, count


def stream(request: Request, workforce: Workforce) -> list[reader.OnDisk]:
    """Play what is missing of the request's games, and return each cell's share of them.

    A sweep goes on past a cell that fails, which then has a `failure`, unless all of them do.
    """
    folder = request.folder
    if isinstance(workforce.executor, ProcessPoolExecutor):
        workforce.executor.submit(int)  # forked later, its workers could inherit the lock
    with contextlib.ExitStack() as stack:
        stack.enter_context(playing([cell.settings for cell in request.manifest.cells]))
        with reporting("save to", folder):
            _rebuild_lost_manifest(request)
            folders.holds_run(folder, alone=False)  # before leaving any trace there
            with folders.gate(folder):
                manifest = _prepare(request, stack)
            held = _sound_chunks(folder, manifest, request.indices)
        missing = reader.missing_games(manifest, held, request.indices)
        total = len(request.indices) * len(manifest.cells)
        left = sum(len(gap) for _, gap in missing)

        def take(_: int, chunk: Chunk) -> None:
            with reporting("save to", folder, _GO_ON):
                chunk.write(folder, manifest.identity)
            held.append(chunk.place)

        if workforce.executor is None:
            warm_up(manifest.cells[0].settings, left)
        with workforce.showing(total, done=total - left):
            failures = dispatch(jobs_of(manifest), missing, take, workforce, keep_going=True)
        if len(failures) == len(manifest.cells):
            raise failures[0]
        with reporting("read", folder):
            cells = reader.open_cells(folder, manifest, sorted(held), verify=False)
    for number, error in failures.items():
        cells[number].failure = str(error)
    return cells


def jobs_of(manifest: Manifest) -> list[Games]:
    shared = chunks.shared_columns(manifest.cells)
    return [
        Games(cell.settings, recorded_among(shared), chunks.Packer(number, cell, shared))
        for number, cell in enumerate(manifest.cells)
    ]


def still_to_play(request: Request) -> list[tuple[int, range]]:
    """Return what `stream` would play if no chunk is damaged, or raise as it would. Only reads."""
    with reporting("save to", request.folder):
        old = request.out and _continued(request)
        held = chunks.places(request.folder) if old else []
    return reader.missing_games(request.manifest, held, request.indices)


def _rebuild_lost_manifest(request: Request) -> None:
    """The chunks carry a hash of the settings, which tells whether they are this run's."""
    folder = request.folder
    if (folder / MANIFEST).exists() or not (held := chunks.places(folder)):
        return
    reached = max(request.manifest.games, *(place.stop for place in held))
    manifest = replace(request.manifest, games=reached).identified()
    with contextlib.suppress(ValueError):
        chunks.Receipt(folder, held[0], manifest)
        write_whole(folder / MANIFEST, manifest.content())


def _prepare(request: Request, stack: contextlib.ExitStack) -> Manifest:
    """Take the writer's lock, and leave the folder with the manifest of the run to play."""
    folder, (index, count), old = request.folder, request.shard, _continued(request)
    if old is None:
        folders.refuse_writers(folder)
    team = f"{request.manifest.games}-games-in-{count}"
    stack.enter_context(folders.writing(folder, team, index))
    if old is None:
        for _, path in chunks.chunk_files(folder):
            path.unlink()
        for table in TABLES:
            with contextlib.suppress(OSError):
                (folder / table).rmdir()
        manifest = request.manifest.identified()
    else:
        manifest = request.manifest.continuing(old)
        if request.manifest.with_readings(old) != request.manifest:
            warn(f"{folder} was begun under an earlier reading of International, and keeps it")
        if request.manifest.with_rotation(old) != request.manifest:
            warn(f"{folder} was begun with its players rotating past the deal, and goes on so")
    if old is None or (old.games, old.bot_code) != (manifest.games, manifest.bot_code):
        (folder / folders.SUMMARY).unlink(missing_ok=True)
        write_whole(folder / MANIFEST, manifest.content())
    return manifest


def _continued(request: Request) -> Manifest | None:
    """Return the run to go on with, or None to start afresh. Raise if that would lose anything."""
    folder = request.folder
    if not folders.holds_run(folder, alone=False):
        return None
    held = chunks.places(folder)
    try:
        old = manifest.read_manifest(folder / MANIFEST)
        new = request.manifest.with_seed(old.seed) if "seed" in request.unsaid else request.manifest
        new = new.with_rotation(old) if "rotate" in request.unsaid and held else new
        new = new.with_readings(old) if held else new
        obstacle = old.difference(new) or _obstacle(folder, old, new, held)
        if obstacle := obstacle or (None if request.same_bots else _changed_bot(old, new)):
            if not held:
                return None
            raise ValueError(f"{folder} holds {obstacle}")
    except ValueError as error:
        if not request.overwrite:
            raise ValueError(f"{error}; {folders.OVERWRITE}") from None
        folders.holds_run(folder, alone=True)
        return None
    return old


def _obstacle(folder: Path, old: Manifest, new: Manifest, held: list[Place]) -> str | None:
    if old.kept() != new.kept():
        return f"a run with {old.kept()}"
    for stored, cell in zip(old.cells, new.cells, strict=True):
        needed = as_read(stored.columns)
        if not all(types.items() <= cell.columns[name].items() for name, types in needed.items()):
            return "a run with other columns, from another version of rummisim"
    if (reached := max((place.stop for place in held), default=0)) > new.games:
        return f"a run with games that this one lacks (it has reached {reached:,})"
    return None if _bots_agree(folder, old, new, held) else "a run whose bots played differently"


def _changed_bot(old: Manifest, new: Manifest) -> str | None:
    """A few games that come out the same cannot show that all would."""
    for label, code in new.bot_code.items():
        if old.bot_code.get(label, code) != code:
            return (
                f"a run begun before the bot {label}, or a value that it reads, was changed. "
                "If it still plays every game as it did, pass same_bots=True to go on"
            )
    return None


def _bots_agree(folder: Path, old: Manifest, new: Manifest, held: list[Place]) -> bool:
    """A user's bot is stored only by name, so play a few of each cell's games again."""
    checked: Counter[int] = Counter()
    for place in held:
        if place.cell >= len(new.cells) or checked[place.cell] >= SAMPLE:
            continue
        settings = new.cells[place.cell].settings
        if not any(isinstance(player, Bot) for player in settings.lineup):
            continue
        try:
            expected = chunks.Receipt(folder, place, old).fingerprints
        except ValueError:
            continue  # it is named later
        games, _ = family_of(settings.rules).engine(settings).play(place.start, len(expected))
        if games["fingerprint"].tolist() != expected:
            return False
        checked[place.cell] += len(expected)
    return True


def _sound_chunks(folder: Path, manifest: Manifest, indices: range) -> list[Place]:
    """Return the sound chunks among these games, and delete the files of all others."""
    sound: list[Place] = []
    for place in chunks.places(folder):
        if place.touches(indices):
            try:
                receipt = chunks.Receipt(folder, place, manifest)
                reader.check_apart(folder, sound[-1] if sound else None, place)
                receipt.verify()
                sound.append(place)
            except ForeignChunk:
                raise
            except ValueError as error:
                warn(f"{error}; playing its games again")
    kept = set(sound)
    for place, path in chunks.chunk_files(folder):
        if place.touches(indices) and (place not in kept or path.suffix == ".tmp"):
            path.unlink(missing_ok=True)
    return sound
