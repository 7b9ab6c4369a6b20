"""The cache of compiled kernels. Each `run` imports a small package afresh, as a new process would."""

import importlib
import os
import shutil
import subprocess
import sys

import platformdirs
import pytest
from numba.core import config
from numba.core.codegen import JITCPUCodegen

from grnkit.kernels.compiling import on_compiling

MAIN = """
from grnkit.kernels.compiling import kernel
from lab.parts import scaled

@kernel
def answer(x):
    return scaled(x) + 1
"""
PARTS = """
from grnkit.kernels.compiling import inlined

@inlined
def scaled(x):
    return {} * x
"""
SCRIPT = """
import sys
import numpy as np
from grnkit.kernels.compiling import kernel

@kernel
def filled(count):
    return np.full(count, 2.0)

print(filled(3).sum(), "numba.np.linalg" in sys.modules)
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Return a function that gives the kernel's answer for 10, and whether it had to be compiled."""
    monkeypatch.setattr(config, "reload_config", lambda: None)
    monkeypatch.setattr(config, "CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def run(checkout="first", factor=2):
        package = tmp_path / checkout / "lab"
        package.mkdir(parents=True, exist_ok=True)
        for name, text in {"__init__": "", "main": MAIN, "parts": PARTS.format(factor)}.items():
            (package / f"{name}.py").write_text(text)
        monkeypatch.syspath_prepend(package.parent)
        compiled = []
        try:
            with on_compiling(lambda: compiled.append(True)):
                return importlib.import_module("lab.main").answer(10), bool(compiled)
        finally:
            for name in ("lab", "lab.main", "lab.parts"):
                sys.modules.pop(name, None)

    return run


def test_checkouts_of_the_same_source_share_a_kernel(run):
    assert run("first") == (21, True)
    assert run("second") == (21, False)


def test_an_edit_in_an_imported_file_is_noticed(run):
    assert run(factor=2) == (21, True)
    assert run(factor=3) == (31, True)


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-9], lambda data: data[:900] + bytes(50) + data[950:][::-1]],
    ids=["empty", "cut short", "scrambled"],
)
def test_a_corrupt_file_is_replaced(run, tmp_path, damage):
    run()
    (stored,) = (tmp_path / "cache").rglob("*.kernel")
    stored.write_bytes(damage(stored.read_bytes()))

    assert run() == (21, True)
    assert run() == (21, False)


def test_unlike_processors_keep_their_own_kernels(run, monkeypatch):
    run()
    with monkeypatch.context() as other_node:
        other_node.setattr(JITCPUCodegen, "magic_tuple", lambda _: ("x86_64", "haswell", "+avx2"))
        assert run() == (21, True)

    assert run() == (21, False)


def test_a_cache_that_cannot_be_written_is_no_obstacle(run, tmp_path):
    run()
    shutil.rmtree(tmp_path / "cache")
    (tmp_path / "cache").write_text("a file, where the folder should be")

    assert run() == run() == (21, True)


def test_a_user_without_a_home_compiles_and_writes_nothing(run, tmp_path, monkeypatch):
    def no_such_user(_):
        raise KeyError

    monkeypatch.setattr(config, "CACHE_DIR", "")
    monkeypatch.setattr(pytest.importorskip("pwd"), "getpwuid", no_such_user)
    monkeypatch.delenv("HOME", raising=False)
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(RuntimeError):
        platformdirs.user_cache_path()

    assert run() == (21, True)
    assert not list(tmp_path.rglob("*.kernel"))


def test_a_new_process_runs_a_cached_kernel_without_the_compiler(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(SCRIPT)
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}

    first, second = (subprocess.check_output([sys.executable, script], env=environment) for _ in range(2))

    assert first.split() == [b"6.0", b"True"]
    assert second.split() == [b"6.0", b"False"]
