"""Bad input gets a clear error or a `guard.fault`, and the process lives."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import reduce

import pytest

from warden import Guard, PolicyError, RequestError

guard = Guard(env={})


def nested(depth):
    return reduce(lambda inner, _: {"inner": inner}, range(depth), {})


@pytest.mark.parametrize(
    ("fields", "error", "cause"),
    [
        ({}, RequestError, "exactly one of"),
        ({"command": "ls", "read": "a"}, RequestError, "exactly one of"),
        ({"comand": "ls"}, RequestError, "unknown field `comand`"),
        ({"command": 7}, RequestError, "command: .*expected a string"),
        ({"command": "ls", "cwd": 7}, RequestError, "cwd: "),
        ({"command": "ls", "helper": "yes"}, RequestError, "helper: .*expected a boolean"),
        ({"command": b"ls"}, TypeError, "bytes has no form in JSON"),
        ({"command": "ls \ud800"}, UnicodeEncodeError, "surrogates not allowed"),
        ({"command": "ls", "cwd": f"{__file__}-missing"}, FileNotFoundError, "-missing"),
        ({"command": "ls", "cwd": __file__}, NotADirectoryError, "test_bad_input"),
        ({"tool": "Bash", "input": {}}, RequestError, "no text in `command`"),
        ({"tool": "other", "input": nested(200)}, RequestError, "recursion limit"),
    ],
)
def test_a_malformed_request_raises_with_its_cause(fields, error, cause):
    with pytest.raises(error, match=cause):
        guard.judge(**fields)


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"env": "HOME=/"}, TypeError, "env must be a mapping"),
        ({"env": {"HOME": 7}}, TypeError, "not int"),
        ({"policy": 7}, TypeError, "YAML text or a mapping"),
        ({"policy": "rules: {push.forse: deny}"}, PolicyError, r"push\.force"),
        ({"policy": "[" * 100_000}, PolicyError, ":1"),
        ({"policy": "- " * 100_000}, PolicyError, ":1"),
    ],
)
def test_bad_options_raise(options, error, cause):
    with pytest.raises(error, match=cause):
        Guard(**options)


def test_an_event_of_the_wrong_type_or_format_raises():
    with pytest.raises(TypeError, match="text, bytes or a mapping"):
        guard.answer(7)
    with pytest.raises(RequestError, match="unknown format"):
        guard.answer({}, "emacs")


def test_an_unreadable_event_is_a_fault():
    surrogate = {"tool_name": "Bash", "tool_input": {"command": "ls \ud800"}}
    for event in ["", "{", {}, surrogate, b"\xff", bytes(40 << 20)]:
        assert guard.judge_event(event).findings[0].rule == "guard.fault"


def test_a_huge_or_deep_line_is_a_fault_even_on_a_small_stack(request, tmp_path):
    usual = threading.stack_size(256 << 10)
    request.addfinalizer(lambda: threading.stack_size(usual))
    with ThreadPoolExecutor() as pool:
        for line in ["a" * (8 << 20), "$(" * 50_000, "( " * 50_000]:
            assert pool.submit(guard.judge, command=line, cwd=tmp_path).result().findings[0].rule == "guard.fault"
