"""A file for each agent: how it is pointed at the model, given trust and started, and what it calls its tools.

Except in auto mode, each runs with its own prompts off, so that whatever stops a call is warden.
"""

from .agent import Agent
from .claude import Claude
from .cline import Cline
from .codex import Codex
from .copilot import Copilot
from .droid import Droid
from .gemini import Gemini
from .grok import Grok
from .hermes import Hermes
from .kimi import Kimi
from .opencode import Opencode1, Opencode2
from .pi import Pi
from .qwen import Qwen
from .vibe import Vibe

__all__ = [
    "Agent",
    "Claude",
    "Cline",
    "Codex",
    "Copilot",
    "Droid",
    "Gemini",
    "Grok",
    "Hermes",
    "Kimi",
    "Opencode1",
    "Opencode2",
    "Pi",
    "Qwen",
    "Vibe",
]
