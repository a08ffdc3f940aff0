"""The Python side of `warden-node/benches/bindings.js`.

For each JSON list of shell lines on stdin, prints a list of the microseconds that each took to judge.
"""

import json
import os
import sys
from time import perf_counter

from warden import Guard


def microseconds(guard: Guard, line: str, cwd: str) -> float:
    start = perf_counter()
    guard.judge(command=line, cwd=cwd)
    return (perf_counter() - start) * 1e6


if __name__ == "__main__":
    guard, cwd = Guard(), os.getcwd()
    for batch in sys.stdin:
        print(json.dumps([microseconds(guard, line, cwd) for line in json.loads(batch)]), flush=True)
