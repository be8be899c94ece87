"""The JavaScript components, below the browser."""

import re
import shutil
import subprocess
from typing import get_args

from recommender.ui import COMPONENT_FOLDER, event_types
from tests.helpers import ROOT, lacking


def test_their_logic():
    node = shutil.which("node") or lacking("needs Node.js on the PATH")
    tests = sorted((ROOT / "tests" / "component").glob("*.test.js"))
    done = subprocess.run([node, "--test", *tests], capture_output=True, encoding="utf-8")
    assert tests and done.returncode == 0, done.stdout


def test_both_sides_know_the_same_events():
    declared = (COMPONENT_FOLDER / "events.d.ts").read_text(encoding="utf-8")
    in_javascript = {
        kind: set(re.findall(r"; (\w+)\??:", fields))
        for kinds, fields in re.findall(r'\| { type: ("[^;}]+")(.*)}', declared)
        for kind in re.findall(r'"(.+?)"', kinds)
    }
    in_python = {
        kind: event.model_fields
        for event in get_args(event_types.ChangeEvent | event_types.ViewEvent)
        for kind in get_args(event.model_fields["type"].annotation)
    }
    assert in_javascript.keys() == in_python.keys()
    for kind, fields in in_python.items():
        required = {name for name, field in fields.items() if field.is_required()}
        assert required - {"type", "profile", "collection"} <= in_javascript[kind], kind
        assert in_javascript[kind] <= {*fields, "id"}, kind  # the outbox needs an id for some
