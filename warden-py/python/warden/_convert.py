"""Python's values to the core's JSON, and back."""

import errno
import json
import os
import stat
from collections.abc import Mapping
from typing import Any

from ._types import AgentEvent, Decision, Finding, Request, StrPath


def _plain(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"a value of type {type(value).__name__} has no form in JSON")


_to_json = json.JSONEncoder(ensure_ascii=False, default=_plain).encode


def request_json(request: Request) -> str:
    if isinstance(cwd := request.get("cwd"), (str, os.PathLike)):
        require_folder(cwd)
    return _to_json(request)


def policy_text(policy: str | Mapping[str, Any] | None) -> str | None:
    if policy is None or isinstance(policy, str):
        return policy
    if isinstance(policy, Mapping):
        return _to_json(policy)
    raise TypeError(f"a policy must be YAML text or a mapping, not {type(policy).__name__}")


def event_bytes(event: AgentEvent) -> bytes:
    if isinstance(event, (bytes, bytearray, memoryview)):
        return bytes(event)
    if isinstance(event, Mapping):
        event = _to_json(event)
    if isinstance(event, str):
        # A lone surrogate is passed on, for the core to report as an unreadable event.
        return event.encode(errors="surrogatepass")
    raise TypeError(f"an event must be text, bytes or a mapping, not {type(event).__name__}")


def variables(env: Mapping[str, StrPath]) -> dict[str, str]:
    if not isinstance(env, Mapping):
        raise TypeError(f"env must be a mapping, not {type(env).__name__}")
    return {name: os.fspath(value) for name, value in env.items()}


def require_folder(folder: StrPath) -> None:
    """A mistyped folder would be judged as one with no repository, where nearly anything passes."""
    if not stat.S_ISDIR(os.stat(folder).st_mode):
        raise NotADirectoryError(errno.ENOTDIR, os.strerror(errno.ENOTDIR), os.fspath(folder))


def verdict_fields(text: str) -> dict[str, Any]:
    fields: dict[str, Any] = json.loads(text)
    fields["decision"] = Decision(fields["decision"])
    fields["findings"] = [_finding(**finding) for finding in fields["findings"]]
    return fields


def _finding(decision: str, span: list[int] | None, **fields: Any) -> Finding:
    return Finding(decision=Decision(decision), span=(span[0], span[1]) if span else None, **fields)
