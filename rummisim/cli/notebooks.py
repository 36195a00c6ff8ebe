"""Giving an installed user the notebooks, with the manual that they link to."""

from collections import Counter
from pathlib import Path

import rummisim
from rummisim._base.files import as_path, reporting, write_whole

# Side by side, since the notebooks read their data and link to the manual by relative paths.
_PARTS = ("notebooks/**/*", "data/**/*", "docs/*.md", "docs/*.png")


def notebooks(*, folder: str) -> None:
    """Copy what is missing. A file that is there is never replaced: it may hold the user's work."""
    source, target = _bundle(), as_path(folder)
    outcomes: Counter[str] = Counter()
    with reporting("copy to", target):
        for path in sorted(path for part in _PARTS for path in source.glob(part)):
            name = path.relative_to(source)
            if path.is_dir() or any(part.startswith(".") for part in name.parts):
                continue
            copy, content = target / name, path.read_bytes()
            if not copy.exists() and not copy.is_symlink():
                write_whole(copy, content)
                outcomes["copied"] += 1
            elif copy.is_file() and copy.read_bytes() == content:
                outcomes["already there"] += 1
            else:
                print(f"Kept your {copy}, which differs; delete it to get the original")
                outcomes["kept"] += 1
    print(f"Files in {target}: {', '.join(f'{n} {what}' for what, n in outcomes.items())}")
    # JupyterLab follows no link that leads above the folder in which it was started.
    print(f"Start jupyter lab in {target}, and open notebooks; the extra [notebooks] installs it")


def _bundle() -> Path:
    package = Path(rummisim.__file__).parent
    for root in (package / "_bundled", package.parent):  # in a wheel, and in a checkout
        if (root / "notebooks" / "00-tour.ipynb").is_file():
            return root
    raise ValueError("this installation of rummisim came without its notebooks")
