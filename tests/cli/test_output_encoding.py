import os
import subprocess
import sys


def test_text_that_the_terminal_cannot_show_is_escaped(tmp_path):
    recipe = tmp_path / "mine.toml"
    recipe.write_text('description = "Zoë"\nmethod = "mcz@method"\n', encoding="utf-8")
    command = [sys.executable, "-m", "grnkit", "show", recipe]

    shown = subprocess.run(command, env={**os.environ, "PYTHONIOENCODING": "ascii"}, capture_output=True)

    assert rb"Zo\xeb" in shown.stdout
