"""Rebuild the studies' stored tables at full size. An interrupted rebuild goes on where it was."""

import argparse
import sys
from pathlib import Path

from rummisim.studies._runner import STUDIES, rebuild


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m rummisim.studies", description=__doc__)
    parser.add_argument("studies", nargs="*", help=f"any of {', '.join(STUDIES)}; by default all")
    parser.add_argument("--data", type=Path, default=Path("data"), help="the folder of tables")
    options = parser.parse_args()
    try:
        for study in options.studies or STUDIES:
            for line in rebuild(study, options.data):
                print(line, flush=True)
    except (ValueError, OSError) as error:
        print(f"rummisim.studies: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
