"""The JavaScript components, below the browser."""

import shutil
import subprocess

from tests.helpers import ROOT, lacking


def test_their_logic():
    node = shutil.which("node") or lacking("needs Node.js on the PATH")
    tests = sorted((ROOT / "tests" / "component").glob("*.test.js"))
    done = subprocess.run([node, "--test", *tests], capture_output=True, encoding="utf-8")
    assert tests and done.returncode == 0, done.stdout
