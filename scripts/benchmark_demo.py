"""Time `demo` on a new database, from the server's start to its stop, in each of some checkouts.

Run it twice if anything has still to be downloaded or compiled.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory


def demo_seconds(checkout: Path) -> float:
    with TemporaryDirectory() as folder:
        began = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "semalign_neo", f"--db={folder}", "demo"],
            cwd=checkout,
            env=os.environ | {"PYTHONPATH": str(checkout.absolute())},
            stdout=subprocess.DEVNULL,
            check=True,
        )
        return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", nargs="*", type=Path, default=[Path(__file__).parents[1]])
    first = None
    for checkout in parser.parse_args().checkouts:
        seconds = demo_seconds(checkout)
        first = first or seconds
        print(f"{checkout}: {seconds:.1f} s, {seconds / first:.3f} of the first", flush=True)


if __name__ == "__main__":
    main()
