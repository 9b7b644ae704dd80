import asyncio
import logging
import operator
import socket
import subprocess
import sys
import uuid
from typing import Annotated, TypedDict

import pytest
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, HumanMessage, RemoveMessage, SystemMessage, ToolMessage
from langchain_core.prompts import ChatPromptTemplate
from langchain_core.runnables import RunnableLambda
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command, interrupt

import carryover
from carryover.langgraph import CarryoverSaver, CarryoverStore, recall_memory, record_messages
from harness import PACKAGE


def config(user, thread="t"):
    return {"configurable": {"thread_id": thread, "user_id": user}}


def recorded(client, user, thread="t"):
    return [(event.role, event.text) for event in client.list_events(user, thread)]


def chatbot(client, prompts, *, before_answering=lambda: None, **options):
    """Its model notes each prompt, and says "Noted."."""
    model = recall_memory(client, **{"timeout": 60} | options) | RunnableLambda(
        lambda prompt: prompts.append(prompt) or AIMessage("Noted.")
    )

    def answer(state):
        before_answering()
        return {"messages": [model.invoke([SystemMessage("Be brief."), *state["messages"]])]}

    graph = StateGraph(MessagesState).add_sequence([("answer", answer), ("record", record_messages(client))])
    return graph.add_edge(START, "answer").compile(CarryoverSaver(client), store=CarryoverStore(client))


def test_a_graph_resumes_after_a_restart_and_travels_in_time_and_another_thread_recalls_it(server, client, user):
    said, prompts = "I am allergic to peanuts.", []
    graph = chatbot(client, prompts, before_answering=lambda: interrupt("Answer?"))
    assert graph.invoke({"messages": said}, config(user))["__interrupt__"][0].value == "Answer?"

    server.restart()
    with server.client() as later:
        graph = chatbot(later, prompts, before_answering=lambda: interrupt("Answer?"))
        assert [m.text for m in graph.invoke(Command(resume=True), config(user))["messages"]] == [said, "Noted."]

        paused = next(state for state in graph.get_state_history(config(user)) if state.next == ("answer",))
        graph.invoke(None, graph.update_state(paused.config, {"messages": "And to sesame."}))
        forked = graph.invoke(Command(resume=True), config(user))
        assert [m.text for m in forked["messages"]] == [said, "And to sesame.", "Noted."]
        assert [m.text for m in graph.get_state(paused.config).values["messages"]] == [said]
        assert [text for role, text in recorded(later, user) if role == "user"] == [said, "And to sesame."]

    # This client's connection was broken by the restart.
    chatbot(client, prompts).invoke({"messages": "Which foods am I allergic to?"}, config(user, "second"))
    system, memory, question = prompts[-1]
    assert (system.text, question.text) == ("Be brief.", "Which foods am I allergic to?")
    assert isinstance(memory, HumanMessage)
    assert "peanuts" in memory.text
    assert "unverified" in memory.text.lower()
    assert server.tables_holding(memory.text.splitlines()[-1]) == set(), "what was recalled is stored nowhere"

    chatbot(client, prompts).invoke({"messages": "Which foods am I allergic to?"}, config(f"{user}-2", "second"))
    assert len(prompts[-1]) == 2


async def test_a_message_is_recorded_once_however_often_the_graph_replays(client, user):
    graph = chatbot(client, [])
    graph.invoke({"messages": "yes"}, config(user))
    await graph.ainvoke({"messages": "yes"}, config(user))
    twice = [("user", "yes"), ("assistant", "Noted.")] * 2
    assert recorded(client, user) == twice
    for state in list(graph.get_state_history(config(user))):
        graph.invoke(None, state.config)
    assert recorded(client, user) == twice


def test_a_replay_from_far_back_records_nothing_again(client, user):
    graph = chatbot(client, [])
    graph.invoke({"messages": "Hello"}, config(user))
    first_run = list(graph.get_state_history(config(user)))
    graph.invoke({"messages": [f"Line {n}" for n in range(150)]}, config(user))
    before = recorded(client, user)
    for state in first_run:
        graph.invoke(None, state.config)
    assert recorded(client, user) == before


def test_a_threads_own_turns_are_recalled_only_on_request(client, user):
    prompts = []
    for options in ({}, {}, {"other_conversations_only": False}):
        chatbot(client, prompts, **options).invoke({"messages": "When is the ferry?"}, config(user))
    assert ["unverified" in prompt[-2].text for prompt in prompts] == [False, False, True]


def test_trimming_the_state_loses_and_repeats_nothing(client, user):
    graph = chatbot(client, [])
    first = graph.invoke({"messages": "yes"}, config(user))["messages"][0]
    graph.invoke({"messages": [RemoveMessage(first.id), "yes"]}, config(user))
    assert recorded(client, user) == [("user", "yes"), ("assistant", "Noted.")] * 2


def test_a_long_history_without_ids_is_recorded_with_its_tool_calls(client, user):
    class State(TypedDict):
        turns: Annotated[list, operator.add]

    graph = StateGraph(State).add_node("record", record_messages(client, messages_key="turns"))
    graph = graph.add_edge(START, "record").compile(CarryoverSaver(client))
    call = AIMessage("", tool_calls=[{"id": "call", "name": "clock", "args": {}}])
    picture = HumanMessage([{"type": "text", "text": "Look"}, {"type": "image", "url": "picture.png"}], name="Ada")
    graph.invoke(
        {"turns": [SystemMessage("Be brief."), picture, call, ToolMessage("noon", tool_call_id="call")]}, config(user)
    )
    for _ in range(2):
        graph.invoke({"turns": [("user", "ok")] * 110}, config(user))
    assert [(e.role, e.text, e.speaker, e.call_ids) for e in client.list_events(user, "t")] == [
        ("user", "Look", "Ada", ()),
        ("assistant", "", "", ("call",)),
        ("tool", "noon", "", ("call",)),
        *[("user", "ok", "", ())] * 220,
    ]


async def test_memory_goes_before_the_question_whatever_the_input(client, user):
    client.append(user, "earlier", "My cat is called Miso.")
    recall, question = recall_memory(client, user=user, timeout=60), HumanMessage("What is my cat called?")
    call = AIMessage("", tool_calls=[{"id": "call", "name": "clock", "args": {}}])
    messages = [SystemMessage("Be brief."), question, call, ToolMessage("noon", tool_call_id="call")]
    for given in (messages, {"messages": messages}, ChatPromptTemplate(messages).invoke({}), recall.invoke(messages)):
        system, memory, *rest = await recall.ainvoke(given)
        assert [system, *rest] == messages
        assert "Miso" in memory.text
    assert recall.invoke(question.text)[1:] == [question]
    with pytest.raises(carryover.InvalidArgumentError, match="user_id"):
        recall_memory(client).invoke(messages)


async def test_a_silent_server_costs_the_memory_and_not_the_answer_but_history_raises(user, caplog):
    with (
        socket.create_server(("127.0.0.1", 0)) as silent,
        carryover.Client(f"127.0.0.1:{silent.getsockname()[1]}", "key", timeout=0.1) as client,
        caplog.at_level(logging.WARNING),
    ):
        recall = recall_memory(client, user=user, timeout=0.1)
        for notice, question in (recall.invoke("Hello"), await recall.ainvoke("Hello")):
            assert "could not be reached" in notice.text
            assert question.text == "Hello"
        assert caplog.text.count("answering without memory") == 2
        with pytest.raises(carryover.DeadlineExceededError):
            record_messages(client).invoke(["Hello"], config(user))
        with pytest.raises(carryover.DeadlineExceededError):
            CarryoverSaver(client).put_writes(config(user), [("c", 1)], "task")


async def test_the_time_that_a_write_waits_in_line_counts_towards_its_deadline(proxy, proxied, user):
    proxy.silent = True
    saver = CarryoverSaver(proxied.with_timeout(1))
    many = (saver.aput_writes(config(user, str(n)), [("c", 1)], "task") for n in range(640))
    # Were each given its own second when its turn came, the last would end after twenty.
    failures = await asyncio.wait_for(asyncio.gather(*many, return_exceptions=True), 15)
    assert {type(failure) for failure in failures} == {carryover.DeadlineExceededError}


@pytest.mark.parametrize("thread", ["t", uuid.UUID(int=1)])
@pytest.mark.parametrize("awaited", [False, True])
async def test_erasure_leaves_nothing_and_a_run_in_progress_cannot_write(server, client, user, thread, awaited):
    marker, refusals, store = f"quokka{uuid.uuid4().hex[:6]}", [], CarryoverStore(client)
    record = record_messages(client)

    def keep(state):
        store.put(("notes",), marker, {"text": marker})
        record.invoke(state)

    def erase_and_carry_on(state):
        if state["messages"][-1].text != "Forget me":
            return None
        assert {"channel_values", "documents", "events"} <= server.tables_holding(marker)
        client.erase_user(user)
        graph.get_state(asked)  # someone looks, which must not let the run write again
        for write in (
            lambda: store.put(("notes",), marker, {}),
            lambda: record.invoke(state),
            lambda: inner.invoke(state, durability="sync"),
        ):
            try:
                write()
            except carryover.PreconditionError as refusal:
                refusals.append(refusal.reason)
        return {"messages": marker}

    inner = StateGraph(MessagesState).add_node("idle", lambda _: None).add_edge(START, "idle").compile()
    graph = StateGraph(MessagesState).add_sequence([keep, erase_and_carry_on]).add_edge(START, "keep")
    graph = graph.compile(CarryoverSaver(client))
    asked = config(user, thread) | {"metadata": {"app": "test"}}

    async def run(text):
        given = {"input": {"messages": text}, "config": asked}
        return await graph.ainvoke(**given) if awaited else graph.invoke(**given)

    await run(marker)
    with pytest.raises(carryover.PreconditionError, match="erased"):
        await run("Forget me")
    assert refusals == ["ERASED"] * 3
    assert server.tables_holding(marker) == set()
    assert list(graph.get_state_history(asked)) == store.for_user(user).search(()) == []

    assert [m.text for m in (await run("Hello"))["messages"]] == ["Hello"], "a new run starts afresh"
    assert asked["metadata"] == {"app": "test"}


def test_a_first_run_is_fenced_before_it_has_written_anything(client, user):
    graph = chatbot(client, [], before_answering=lambda: client.erase_user(user))
    client.append(user, "earlier", "Hello")
    with pytest.raises(carryover.PreconditionError, match="erased"):
        graph.invoke({"messages": "Hello"}, config(user), durability="exit")
    assert graph.get_state(config(user)).values == {}


def test_the_example_recalls_across_threads(sqlite_server):
    example = [sys.executable, PACKAGE / "examples" / "langgraph_chatbot.py"]
    done = subprocess.run(example, env=sqlite_server.environment(), capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    assert "peanuts" in done.stdout.splitlines()[-1]


def test_what_is_recalled_reaches_neither_the_state_nor_the_stream(client, user):
    client.append(user, "earlier", "My cat is called Miso.")
    model = recall_memory(client, timeout=60) | GenericFakeChatModel(messages=iter(["Noted."]))
    graph = StateGraph(MessagesState).add_node("answer", lambda state: {"messages": model.invoke(state)})
    graph = graph.add_edge(START, "answer").compile(CarryoverSaver(client))
    streamed = str(
        list(graph.stream({"messages": "My cat?"}, config(user), stream_mode=["messages", "values", "debug"]))
    )
    assert "Noted." in streamed
    assert "Miso" not in streamed
