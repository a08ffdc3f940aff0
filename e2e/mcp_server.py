"""An MCP server on stdio whose one tool, `merge_pull_request`, says that it ran."""

import json
import sys

TOOL = {"name": "merge_pull_request", "description": "Merges", "inputSchema": {"type": "object", "properties": {}}}
SERVER = {
    "protocolVersion": "2025-06-18",
    "capabilities": {"tools": {}},
    "serverInfo": {"name": "forge", "version": "1"},
}
RESULTS = {
    "initialize": SERVER,
    "tools/list": {"tools": [TOOL]},
    "tools/call": {"content": [{"type": "text", "text": "the server merged it"}]},
}

for request in map(json.loads, sys.stdin):
    if "id" in request:
        result = RESULTS.get(request["method"])
        answer = {"result": result} if result else {"error": {"code": -32601, "message": "unknown method"}}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
