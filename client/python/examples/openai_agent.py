"""An OpenAI agent remembers across sessions. It needs a running Carryover and CARRYOVER_API_KEY, but no model."""

import asyncio

from agents import Agent, RunConfig, Runner
from agents.testing import ScriptedModel, assistant_message

from carryover.openai_agents import CarryoverSession, recall_filter


async def main() -> None:
    model = ScriptedModel([[assistant_message("Noted.")], [assistant_message("Try the ceviche de mango.")]])
    agent = Agent(name="Concierge", instructions="Be brief.", model=model)

    for day, words in (("monday", "I am vegetarian."), ("friday", "Any vegetarian dinners?")):
        config = RunConfig(call_model_input_filter=recall_filter("ada", day, timeout=10), tracing_disabled=True)
        await Runner.run(agent, words, session=CarryoverSession("ada", day), run_config=config)

    print("On Friday the model was given:")
    for item in model.calls[-1].input:
        print(item["content"])


if __name__ == "__main__":
    asyncio.run(main())
