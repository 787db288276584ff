"""`python -m benchmarks [NAME ...]` prints a table per benchmark, and fails if a target is missed."""

import importlib
import pkgutil
import sys
from pathlib import Path

SUPPORT = {"__main__", "harness", "inputs", "families", "baseline_app"}
VERDICTS = {True: "yes", False: "**no**", None: ""}


def main() -> int:
    available = [m.name for m in pkgutil.iter_modules([str(Path(__file__).parent)]) if m.name not in SUPPORT]
    chosen = sys.argv[1:] or available
    if unknown := set(chosen) - set(available):
        sys.exit(f"No benchmark named {', '.join(unknown)}. Choose from: {', '.join(available)}.")
    missed = 0
    for name in chosen:
        print(f"\n### {name}\n\n| work | measured | target | met |\n|---|---|---|---|", flush=True)
        for line in importlib.import_module(f"benchmarks.{name}").run():
            met = None if line.met is None else bool(line.met)
            print(f"| {line.work} | {line.measured} | {line.target} | {VERDICTS[met]} |", flush=True)
            missed += met is False
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
