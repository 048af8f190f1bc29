"""Runs a command again and again, each time on a fresh copy of a workspace, and kills it one step later than before.

Usage: killing.py WORKSPACE FOLDER ARGUMENT... The copies are left in FOLDER as 0.sqlite, 1.sqlite and so on. The last
is from the run that was not killed.
"""

import itertools
import os
import shutil
import signal
import sqlite3
import sys
from pathlib import Path

from agreement.cli import main

WRITES = ("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE", "CREATE", "ALTER", "COMMIT", "PRAGMA user_version =")


def die_at(fatal_step, workspace):
    steps, connect, rename = itertools.count(), sqlite3.connect, Path.replace

    def step():
        if next(steps) == fatal_step:
            os.kill(os.getpid(), signal.SIGKILL)

    def watched(path, *arguments, **keywords):
        connection = connect(path, *arguments, **keywords)

        def trace(statement):
            if connection.in_transaction and statement.startswith(WRITES) and is_writing():
                step()

        if path == workspace:
            # With no room in the cache, half-done changes reach the file, as they do in a large import.
            connection.execute("PRAGMA cache_size = 1")
            connection.set_trace_callback(trace)
        return connection

    def is_writing():
        return Path(f"{workspace}-journal").exists()

    def renamed(self, target):
        step()
        rename(self, target)
        step()

    sqlite3.connect, Path.replace = watched, renamed


original, folder, *arguments = sys.argv[1:]
for number in itertools.count():
    copy = Path(shutil.copy(original, Path(folder) / f"{number}.sqlite"))
    if (child := os.fork()) == 0:
        die_at(number, copy)
        main([*arguments, "--workspace", str(copy)])
    if (status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) != -signal.SIGKILL:
        sys.exit(status)
