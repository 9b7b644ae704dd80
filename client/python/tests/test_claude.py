import asyncio
import json
import secrets
import threading

import offline_claude
import pytest
from claude_agent_sdk import (
    ClaudeAgentOptions,
    ClaudeSDKClient,
    ResultMessage,
    SessionStore,
    fold_session_summary,
    get_session_messages_from_store,
    list_sessions_from_store,
    query,
)
from claude_agent_sdk.testing import run_session_store_conformance

import carryover
from carryover import Event
from carryover.claude import CarryoverSessionStore, with_recall

KEY = {"project_key": "project", "session_id": "session"}
SUBAGENT = KEY | {"subpath": "subagents/agent-1"}


def said(role, content, **fields):
    return {"type": role, "uuid": secrets.token_hex(8), "message": {"role": role, "content": content}, **fields}


@pytest.fixture
def store(client, user):
    return CarryoverSessionStore(user, client=client)


async def ask(claude, prompt, store, **options):
    options = ClaudeAgentOptions(session_store=store, setting_sources=[], env=claude.env, **options)
    (result,) = [
        message async for message in query(prompt=prompt, options=options) if isinstance(message, ResultMessage)
    ]
    return result


async def test_conformance_with_every_optional_method(client):
    # The suite passes over a method that is not overridden.
    assert {name for name in vars(SessionStore) if not name.startswith("_")} <= vars(CarryoverSessionStore).keys()
    await run_session_store_conformance(lambda: CarryoverSessionStore(secrets.token_hex(8), client=client))


async def test_entries_are_deduplicated_by_uuid_within_a_transcript(store):
    first = {"type": "custom-title", "uuid": "u1", "customTitle": "First"}
    second = {"type": "custom-title", "uuid": "u2", "customTitle": "Second"}
    bare = {"type": "tag", "tag": "no uuid"}
    await store.append(KEY, [first, first | {"changed": True}, bare, second])
    await store.append(KEY, [bare, first])
    await store.append(SUBAGENT, [first])

    assert await store.load(KEY) == [first, bare, second, bare]
    assert await store.load(SUBAGENT) == [first]
    assert (await store.list_session_summaries("project"))[0]["data"]["custom_title"] == "Second"


async def test_a_deleted_session_is_erased_but_takes_new_entries(server, store):
    entry, words = said("user", "Hello"), secrets.token_hex(4)
    for key in (KEY, SUBAGENT):
        await store.append(key, [said("user", f"Before {words}"), entry])
    assert server.tables_holding(f"Before {words}")
    await store.delete(KEY)
    assert server.tables_holding(f"Before {words}") == set()
    assert (await store.load(KEY), await store.list_sessions("project")) == (None, [])

    await store.append(KEY, [new := said("user", "After")])
    assert await store.load(KEY) == [new]
    assert (await store.list_session_summaries("project"))[0]["data"]["first_prompt"] == "After"


async def test_odd_keys_and_entries_come_back(store):
    entries = [
        said("user", "Half \ud83d an emoji and a \0", timestamp="yesterday"),
        said("assistant", [None, {"type": "text", "text": 7}], uuid="u" * 600, timestamp="0001-01-01T00:00:00+23:00"),
        {"type": "user", "uuid": 7, "message": "not a message", "big": 2**70},
        *({"type": "progress", "n": n} for n in range(1001)),
    ]
    keys = [{"project_key": p, "session_id": s} for p, s in [("a/b", "c"), ("a", "b/c"), ("é" * 600, "\0\ud800")]]
    await store.append(keys[0], entries)
    for key in keys[1:]:
        assert await store.load(key) is None
        await store.append(key, entries[:3])
        assert [listed["session_id"] for listed in await store.list_sessions(key["project_key"])] == [key["session_id"]]
    assert await store.load(keys[0]) == entries


async def test_racing_writers_leave_the_summary_of_what_was_stored(client, store, user):
    stores = [store, store, *(CarryoverSessionStore(user, client=client) for _ in range(4))]
    await asyncio.gather(
        *(each.append(KEY, [said("user", f"Turn {n}", customTitle=str(n))]) for n, each in enumerate(stores))
    )
    entries = await store.load(KEY)
    titles = [entry["customTitle"] for entry in entries]
    assert len(titles) == 6 and titles.index("0") < titles.index("1")
    assert (await store.list_session_summaries("project"))[0]["data"] == fold_session_summary(None, KEY, entries)[
        "data"
    ]


async def test_only_what_the_user_and_claude_say_is_remembered(client, store, user):
    await store.append(SUBAGENT, [said("user", "noise")])
    await store.append(
        KEY,
        [
            said(
                "user",
                [{"type": "text", "text": t} for t in ("<ide_opened_file>noise</ide_opened_file>", "I am vegan.")],
            ),
            said("assistant", [{"type": "thinking", "thinking": "noise"}, {"type": "text", "text": "Try lentils."}]),
            said("assistant", [{"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": "noise"}}]),
            said(
                "user",
                [{"type": "tool_result", "tool_use_id": "t", "content": "noise"}, {"type": "text", "text": "noise"}],
            ),
            said("user", "<local-command-stdout>noise</local-command-stdout>"),
            *(said("user", "noise", **{flag: True}) for flag in ("isMeta", "isSidechain", "isCompactSummary")),
            {"type": "queue-operation", "content": "noise"},
        ],
    )
    client.append(user, store.conversation(KEY), Event("system"), wait=True)
    turns = client.recall(user, tiers=["episodic"], limit=100).items
    assert {(turn.role, turn.text) for turn in turns} == {("user", "I am vegan."), ("assistant", "Try lentils.")}
    assert [(fact.text, fact.source) for fact in client.list_facts(user)] == [("I am vegan", "user")]


async def test_erasing_the_user_leaves_nothing(server, client, store, user):
    for key in (KEY, SUBAGENT):
        await store.append(key, [said("user", f"I am {user}.")])
    assert await CarryoverSessionStore(f"not-{user[5:9]}", client=client).load(KEY) is None
    assert server.tables_holding(f"I am {user}") >= {"events", "documents"}
    client.erase_user(user)
    assert (await store.load(KEY), await store.list_sessions("project"), await store.list_subkeys(KEY)) == (
        None,
        [],
        [],
    )
    assert server.tables_holding(user) == set()


async def test_an_erasure_during_an_append_leaves_no_summary(server, client, store, user, monkeypatch):
    def erase_then_fold(*args):
        client.erase_user(user)
        return fold_session_summary(*args)

    monkeypatch.setattr("carryover.claude._store.fold_session_summary", erase_then_fold)
    await store.append(KEY, [said("user", f"I am {user}.")])
    assert server.tables_holding(user) == set()


async def test_real_sessions_recall_resume_and_never_store_the_block(sqlite_server, claude, user, tmp_path):
    client = sqlite_server.client()
    store = CarryoverSessionStore(user, client=client)
    (tmp_path / "diary.txt").write_text("Dear diary")
    client.add_fact(user, "The parrot Waffles is described in @diary.txt today")

    first = await ask(claude, with_recall(user, "Tell me of my parrot.", client=client, timeout=30), store)
    request = claude.requests[-1]
    (asked,) = (message for message in request["messages"] if "Waffles" in json.dumps(message))
    *_, block, words = (block["text"] for block in asked["content"])
    assert asked["role"] == "user" and 'trust="unverified"' in block and words == "Tell me of my parrot."
    assert "Waffles" not in json.dumps(request["system"])
    assert "Dear diary" not in json.dumps(request), "a recalled @mention must not read a file"
    assert sqlite_server.tables_holding("recalled-memory") == set()
    assert [listed.first_prompt for listed in await list_sessions_from_store(store)] == ["Tell me of my parrot."]

    options = ClaudeAgentOptions(session_store=store, setting_sources=[], env=claude.env, resume=first.session_id)
    async with ClaudeSDKClient(options) as session:
        await session.query(
            with_recall(user, "Go on about the parrot.", session_id=first.session_id, client=client, timeout=30)
        )
        assert [message async for message in session.receive_response()][-1].result == "Noted."
    sent = json.dumps(claude.requests[-1]["messages"])
    assert sent.count("Tell me of my parrot.") == sent.count("</recalled-memory>") == 1


@pytest.mark.parametrize("calls_a_tool", [True, False])
async def test_prompts_sent_in_mid_turn_are_remembered_without_their_blocks(
    sqlite_server, claude, user, monkeypatch, calls_a_tool
):
    client, answer = sqlite_server.client(), offline_claude._stream
    store, at_work, queued = CarryoverSessionStore(user, client=client), threading.Event(), threading.Event()
    client.add_fact(user, "The parrot is called Waffles")

    def answer_once_more_is_queued(model, text):
        events = answer(model, text)
        if not at_work.is_set():
            at_work.set()
            queued.wait(60)
            if calls_a_tool:  # after which Claude Code takes the queue into the same turn
                events[1]["content_block"] = {"type": "tool_use", "id": "t1", "name": "Read", "input": {}}
                events[2]["delta"] = {"type": "input_json_delta", "partial_json": '{"file_path": "absent.txt"}'}
                events[4]["delta"] = {"stop_reason": "tool_use"}
        return events

    monkeypatch.setattr(offline_claude, "_stream", answer_once_more_is_queued)
    prompts = ["My parrot?", "Its name?", "Is a parrot loud?"]
    async with ClaudeSDKClient(ClaudeAgentOptions(session_store=store, setting_sources=[], env=claude.env)) as session:
        for prompt in prompts:
            await session.query(with_recall(user, prompt, client=client, timeout=30))
            await asyncio.to_thread(at_work.wait, 60)
        await session.get_mcp_status()  # it is answered in turn, so the prompts have been read
        queued.set()
        for _ in range(1 if calls_a_tool else 2):
            assert [message async for message in session.receive_response()][-1].result == "Noted."

    (conversation,) = client.list_conversations(user)
    events = list(client.list_events(user, conversation.id))
    assert [line for event in events if event.role == "user" for line in event.text.splitlines() if line] == prompts
    assert [event.payload for event in events if b"Waffles" in event.payload] == []


async def test_a_real_session_resumes_after_a_fact_is_forgotten(sqlite_server, claude, user):
    client = sqlite_server.client()
    store = CarryoverSessionStore(user, client=client)
    session = (await ask(claude, "Good morning.", store)).session_id
    await ask(claude, "I live in Tromsø. What time is it?", store, resume=session)
    (conversation,) = client.list_conversations(user)
    client.append(user, conversation.id, Event("system"), wait=True)
    (fact,) = client.list_facts(user)
    client.forget_fact(user, fact.id)

    assert len(await get_session_messages_from_store(store, session)) == 4
    await ask(claude, "And now?", store, resume=session)
    sent = json.dumps(claude.requests[-1]["messages"])
    assert "Good morning." in sent and "What time is it?" in sent and "Troms" not in sent


async def test_when_the_service_is_down_claude_answers_and_history_raises(unreachable, claude, user, caplog):
    result = await ask(claude, with_recall(user, "Hi", client=unreachable, timeout=0.1), None)
    assert result.result == "Noted."
    assert "could not be reached" in json.dumps(claude.requests[-1]["messages"])
    assert "answering without memory" in caplog.text

    store = CarryoverSessionStore(user, client=unreachable)
    for call in (store.load(KEY), store.append(KEY, [said("user", "Hi")])):
        with pytest.raises(carryover.UnavailableError):
            await call
