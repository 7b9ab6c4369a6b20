"""The first run after installing, which compiles the kernels, against a later one and against 0.2.0.

    python benchmarks/first_run.py OLD_PYTHON [RECIPE ...]

OLD_PYTHON is as in against_release.py. The data has 10 genes, so that little but compiling is timed.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import shapes
from against_release import run
from measuring import report

if __name__ == "__main__":
    old_python, *recipes = sys.argv[1:]
    with TemporaryDirectory() as name:
        scratch = Path(name)
        data = shapes.simulated(scratch / "data", 0, genes=10, series=5)
        for recipe in recipes or ("genie3", "grnboost2", "kimura2020-fast", "midni", "exhaustive"):
            options = [recipe, *data]
            old, first = (
                run(python, options, scratch, cold=True).cpu for python in (old_python, sys.executable)
            )
            later = min(run(sys.executable, options, scratch).cpu for _ in range(2))
            report(
                recipe, f"0.2.0 {old:.1f} s, first {first:.1f} s ({old / first:.1f}x), later {later:.1f} s"
            )
