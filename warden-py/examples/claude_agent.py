"""Guard a claude-agent-sdk agent with a PreToolUse callback.

python claude_agent.py 'Tidy up this repository'
"""

import asyncio
import json
import sys

from claude_agent_sdk import (
    ClaudeAgentOptions,
    ClaudeSDKClient,
    HookContext,
    HookInput,
    HookJSONOutput,
    HookMatcher,
    ResultMessage,
)

from warden import Guard


def guarded_options(guard: Guard) -> ClaudeAgentOptions:
    async def pre_tool_use(event: HookInput, tool_use_id: str | None, context: HookContext) -> HookJSONOutput:
        answer = await guard.answer_async(event)
        output: HookJSONOutput = json.loads(answer.stdout or "{}")
        return output

    return ClaudeAgentOptions(
        allowed_tools=["Bash", "Read", "Edit", "Write"],
        hooks={"PreToolUse": [HookMatcher(hooks=[pre_tool_use], on_failure="block")]},
    )


async def main(prompt: str) -> None:
    async with ClaudeSDKClient(guarded_options(Guard())) as client:
        await client.query(prompt)
        async for message in client.receive_response():
            if isinstance(message, ResultMessage):
                print(message.result)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
