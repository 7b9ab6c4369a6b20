"""Run a page of the manual as its reader would."""

import os
import re
import subprocess
import sys
from pathlib import Path


def run_page(page, folder):
    """Run each block of sh or python in order, and return all that they printed."""
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    printed = ""
    for language, code in re.findall(r"```(sh|python)\n(.*?)```", page.read_text(), re.S):
        command = ["bash", "-ec", code] if language == "sh" else [sys.executable, "-c", code]
        done = subprocess.run(command, cwd=folder, env=os.environ | path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        printed += done.stdout
    return printed
