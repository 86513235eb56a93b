"""The scripts behind the manual's figures use the package's insides, and must follow when those move."""

import subprocess
import sys
from pathlib import Path

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


def test_every_script_can_be_imported():
    # The baselines run in an environment of their own.
    names = sorted({file.stem for file in BENCHMARKS.glob("*.py")} - {"baselines"})
    command = [sys.executable, "-c", f"import {', '.join(names)}, calls.compare"]
    result = subprocess.run(command, cwd=BENCHMARKS, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
