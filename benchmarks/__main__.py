"""Run benchmark groups. Each case is timed beside its baseline in the same run."""

import argparse
import importlib
import json
import sys
from statistics import geometric_mean

GROUPS = ("fit", "live", "data", "tune", "select", "scale", "launch")


def main():
    parser = argparse.ArgumentParser(prog="dev.py bench", description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)}")
    parser.add_argument("--json", action="store_true", help="print the results as JSON")
    parser.add_argument("--only", default="", help="only the cases whose names contain this")
    options = parser.parse_args()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"no group is named {unknown.pop()}; there are {', '.join(GROUPS)}")
    out, results = sys.stderr if options.json else sys.stdout, []
    for group in options.groups or GROUPS:
        for case, measure in importlib.import_module(f"benchmarks.{group}").cases():
            if options.only not in case:
                continue
            try:
                result = measure()
            except FileNotFoundError:
                print(f"{case:32} skipped: its data set is absent", file=out)
                continue
            results.append({"group": group, "case": case, **result._asdict()})
            print(f"{case:32} {result}", file=out, flush=True)
    if ratios := [r["baseline_seconds"] / r["seconds"] for r in results if r["case"][:4] == "rbf-"]:
        print(f"Cold RBF fits, geometric mean: {geometric_mean(ratios):.1f}x", file=out)
    if options.json:
        print(
            json.dumps([{k: v for k, v in r.items() if k != "remark"} for r in results], indent=1)
        )


if __name__ == "__main__":
    main()
