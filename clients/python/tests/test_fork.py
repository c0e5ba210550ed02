import subprocess
import sys
from pathlib import Path

# An alarm ends a child that hangs.
PROGRAM = """
import os, signal, sys, patchassay

client = patchassay.connect("suite")
client.cases()
children = []
for n in range(3):
    child = os.fork()
    if child == 0:
        signal.alarm(30)
        {work}
        sys.exit()
    children.append(child)
assert [os.waitpid(child, 0)[1] for child in children] == [0, 0, 0]
assert len(client.cases()) == 2
"""


def run_in_children(*lines: str) -> None:
    program = PROGRAM.format(work="\n        ".join(lines))
    subprocess.run([sys.executable, "-c", program], check=True)


def test_forked_children_get_their_own_verdicts(suite: Path) -> None:
    run_in_children(
        "row = {'case': 'VALID-1', 'system': f'child-{n}', 'patch': ''}",
        "systems = {client.verdict(row).system for _ in range(20)}",
        "os._exit(systems != {row['system']})",
    )


def test_a_forked_child_ends_and_leaves_the_server_running(suite: Path) -> None:
    run_in_children("assert not client._server.has_ended()")
