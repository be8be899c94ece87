"""End a process without any warning, at a chosen moment of its work."""

import subprocess
import sys

from tests.helpers import ROOT

_KILLED = 9
_PRELUDE = f"""
import os, sqlite3, sys

def die_at(statement, nth):
    left, connect = [nth], sqlite3.connect

    def watch(sql):
        left[0] -= statement in sql
        if not left[0]:
            os._exit({_KILLED})

    def connect_and_watch(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA cache_size = 1")  # so that unfinished work reaches the disk
        connection.set_trace_callback(watch)
        return connection

    sqlite3.connect = connect_and_watch

die_at(sys.argv[1], int(sys.argv[2]))
from recommender.library import Library
"""


def run_until_killed(script, statement, nth=1):
    """It dies as the `nth` SQL statement with this text begins. Returns the lines it printed."""
    command = [sys.executable, "-u", "-c", _PRELUDE + script, statement, str(nth)]
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, timeout=60)
    assert done.returncode == _KILLED
    return done.stdout.splitlines()
