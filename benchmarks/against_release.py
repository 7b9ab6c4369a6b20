"""`default` against its release 0.2.0: whole processes on one core, side by side.

python benchmarks/against_release.py OLD_PYTHON DATA [WORK ...] [--seed N]

OLD_PYTHON is the Python of an environment with commit 6c2f68f and pandas 2, and DATA is the folder of public
data. "20000-genes" and those with "two-workers" run only this version; the latter need two idle cores.
"""

import argparse
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import shapes
from measuring import GRNKIT, measure

SERIES_ONLY = {"knockouts": 0, "knockdowns": 0, "controls": 0}


def works(data: Path, scratch: Path, seed: int) -> dict:
    """Return, for each kind of work, what gives the options that read its data."""

    def public(name):
        return lambda: ["--data", data / name]

    def simulated(**design):
        return lambda: shapes.simulated(Path(mkdtemp(dir=scratch)), seed, **design)

    return {
        "bsubtilis": public("real/bsubtilis"),
        "yeast_stress": public("real/yeast_stress"),
        "gnw-500": public("gnw/size500"),
        "1000-knockouts": simulated(genes=1000, series=0, knockouts=1000, knockdowns=0),
        "dream4": public("dream4/size100_3"),
        "500-series": simulated(genes=100, series=500, points=4, **SERIES_ONLY),
        "3000-genes": simulated(genes=3000, series=3, points=10, **SERIES_ONLY),
        "first-run": simulated(genes=10, series=5),
        "20000-genes": simulated(genes=20_000, series=3, points=10, **SERIES_ONLY),
        "two-workers": lambda: shapes.short_course(scratch / "genome", seed),
        "two-workers-long": simulated(
            listed=True, genes=6_000, regulators=300, series=6, points=21, knockouts=100, knockdowns=0
        ),
    }


def run(python, options, scratch, workers=1, cold=False):
    # -P keeps the working folder, which may be a checkout, from standing in for the installed version.
    command = [python, "-P", *GRNKIT[1:], "run", *options, f"--workers={workers}", "-o", mkdtemp(dir=scratch)]
    env = {"NUMBA_CACHE_DIR": mkdtemp(dir=scratch)} if cold else {}
    return measure(*command, env=env if python == sys.executable else env | {"PYTHONPATH": ""})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old_python")
    parser.add_argument("data", type=Path)
    parser.add_argument("works", nargs="*")
    parser.add_argument("--seed", type=int, default=int(time.time()) % 10_000)
    arguments = parser.parse_args()
    print(f"Seed {arguments.seed}\n\n| Work | 0.2.0: CPU s, MB | Now: CPU s, MB | Ratio |\n{'| --- ' * 4}|")
    with TemporaryDirectory() as name:
        scratch = Path(name)
        known = works(arguments.data, scratch, arguments.seed)
        pythons = (arguments.old_python, sys.executable)
        for python in pythons:  # so that both have compiled their kernels
            run(python, known["first-run"](), scratch)
        for work in arguments.works or known:
            options = known[work]()
            if work.startswith("two-workers"):
                one, two = (run(sys.executable, options, scratch, workers).clock for workers in (1, 2))
                print(f"| {work} | | {one:.1f} s, then {two:.1f} s by the clock | {one / two:.2f} |")
            elif work == "20000-genes":
                new = run(sys.executable, options, scratch)
                print(f"| {work} | | {new.cpu:.1f}, {new.megabytes:,.0f} | |")
            else:
                old, new = (run(python, options, scratch, cold=work == "first-run") for python in pythons)
                costs = " | ".join(f"{cost.cpu:.1f}, {cost.megabytes:,.0f}" for cost in (old, new))
                print(f"| {work} | {costs} | {old.cpu / new.cpu:.1f} |")
            sys.stdout.flush()
