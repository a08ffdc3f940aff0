"""The Python side of `warden-node/benches/bindings.js`.

For each JSON list of requests on stdin, prints a list of the microseconds that each took to judge.
"""

import json
import sys
from time import perf_counter
from typing import Any

from warden import Guard


def microseconds(guard: Guard, request: dict[str, Any]) -> float:
    start = perf_counter()
    guard.judge(**request)
    return (perf_counter() - start) * 1e6


if __name__ == "__main__":
    guard = Guard()
    for batch in sys.stdin:
        print(json.dumps([microseconds(guard, request) for request in json.loads(batch)]), flush=True)
