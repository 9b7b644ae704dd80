"""A Claude agent remembers across sessions. It needs a running Carryover and CARRYOVER_API_KEY, but no model."""

import asyncio

from claude_agent_sdk import ClaudeAgentOptions, query
from offline_claude import offline_claude

from carryover.claude import CarryoverSessionStore, with_recall


async def main() -> None:
    with offline_claude("Noted.") as claude:
        options = ClaudeAgentOptions(
            session_store=CarryoverSessionStore("ada"), tools=[], setting_sources=[], env=claude.env
        )
        for words in ("I am vegetarian.", "Any vegetarian dinners?"):  # each in a new session
            async for _ in query(prompt=with_recall("ada", words, timeout=10), options=options):
                pass

    print("In the second session the model was given:")
    for block in claude.requests[-1]["messages"][0]["content"][-2:]:
        print(block["text"])


if __name__ == "__main__":
    asyncio.run(main())
