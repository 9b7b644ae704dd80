"""A LangGraph chatbot that knows in one thread what it was told in another.

It needs a running server and CARRYOVER_API_KEY, and no language model.
"""

import uuid

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from langchain_core.runnables import RunnableLambda
from langgraph.graph import START, MessagesState, StateGraph

from carryover.langgraph import CarryoverSaver, CarryoverStore, recall_memory, record_messages


def scripted_model(prompt: list[BaseMessage]) -> AIMessage:
    """Stands in for a chat model: it looks for an allergy in what comes before the question."""
    warned = any("peanuts" in message.text for message in prompt[:-1])
    return AIMessage("Yes, to any with peanuts." if warned else "Noted.")


model = recall_memory(timeout=10) | RunnableLambda(scripted_model)


def answer(state: MessagesState) -> dict[str, BaseMessage]:
    return {"messages": model.invoke(state["messages"])}


builder = StateGraph(MessagesState)
builder.add_node("answer", answer).add_node("record", record_messages())
builder.add_edge(START, "answer").add_edge("answer", "record")
graph = builder.compile(checkpointer=CarryoverSaver(), store=CarryoverStore())

user = f"example-{uuid.uuid4()}"
for thread, text in [("monday", "I am allergic to peanuts."), ("friday", "Am I allergic to any snack?")]:
    state = graph.invoke({"messages": [HumanMessage(text)]}, {"configurable": {"user_id": user, "thread_id": thread}})
    print(f"{thread}: {text} -> {state['messages'][-1].text}")
