import asyncio
import json
import sys

import tool_loop
from claude_agent import guarded_options
from claude_agent_sdk import ClaudeSDKClient, Transport


def test_the_tool_loop_runs_only_what_is_allowed(sandbox):
    calls = "git reset --hard\ngit status --short\n"
    output = sandbox.start(sys.executable, tool_loop.__file__, stdin=calls).stdout
    assert "[work.discard]\n→ git stash" in output
    assert " M src/cart.py" in output


class ScriptedAgent(Transport):
    """The agent's end of the SDK's control protocol."""

    def __init__(self):
        self.to_sdk, self.responses = asyncio.Queue(), asyncio.Queue()

    async def write(self, data):
        message = json.loads(data)
        if message["type"] == "control_response":
            await self.responses.put(message["response"])
        else:
            self.hooks = message["request"]["hooks"]
            abilities = {"hook_on_failure_supported": True}
            response = {"subtype": "success", "request_id": message["request_id"], "response": abilities}
            await self.to_sdk.put({"type": "control_response", "response": response})

    async def read_messages(self):
        while True:
            yield await self.to_sdk.get()

    async def before_bash(self, command, cwd):
        event = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": command}, "cwd": cwd}
        [callback_id] = self.hooks["PreToolUse"][0]["hookCallbackIds"]
        request = {"subtype": "hook_callback", "callback_id": callback_id, "input": event}
        await self.to_sdk.put({"type": "control_request", "request_id": command, "request": request})
        return (await self.responses.get())["response"]

    def is_ready(self):
        return True

    async def connect(self): ...
    async def end_input(self): ...
    async def close(self): ...


def test_the_sdk_hands_the_refusal_to_the_agent(sandbox):
    async def converse():
        agent = ScriptedAgent()
        async with ClaudeSDKClient(guarded_options(sandbox.guard()), agent):
            return [await agent.before_bash(line, str(sandbox.repo)) for line in ["git status", "git reset --hard"]]

    silence, refusal = asyncio.run(converse())
    assert silence == {}
    assert refusal["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert "[work.discard]" in refusal["hookSpecificOutput"]["permissionDecisionReason"]
