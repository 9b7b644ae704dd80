import asyncio
import json

import pytest
from agents import Agent, RunConfig, Runner, SessionSettings, SQLiteSession, function_tool
from agents.memory import Session
from agents.testing import ScriptedModel, assistant_message, function_call
from hypothesis import given, settings
from hypothesis import strategies as st

import carryover
from carryover import Authority, Event
from carryover.openai_agents import CarryoverSession, PausedRuns, recall_filter

AUTHORITY = Authority("v1", "role=owner")
ITEMS = [
    {"role": "user", "content": "Half \ud83d an emoji, a \0 and a \\ud83d"},
    {
        "role": "user",
        "content": [{"type": "input_image", "image_url": "data:,"}, {"type": "input_text", "text": "See"}],
    },
    {"role": "developer", "content": "Be brief.", "type": "message"},
    {"type": "reasoning", "id": "__fake_id__", "summary": [], "encrypted_content": "gAAA"},
    {"type": "function_call", "id": "__fake_id__", "call_id": "c1", "name": "f", "arguments": '{"n": 1.0}'},
    {"type": "function_call_output", "call_id": "c1", "output": "42"},
    {"type": "from_the_future", "big": 2**70, "nothing": None},
]


def run(agent, input, session, **config):
    return Runner.run(agent, input, session=session, run_config=RunConfig(tracing_disabled=True, **config))


def scripted(*replies):
    return Agent(
        name="Concierge", instructions="Be brief.", model=ScriptedModel([[assistant_message(r)] for r in replies])
    )


def digest(client, user, conversation):
    assert client.append(user, conversation, Event("system"), wait=True).digested


@pytest.fixture
def session(client, user):
    return CarryoverSession(user, "monday", client=client)


async def test_items_come_back_unchanged(session):
    assert isinstance(session, Session)
    await session.add_items(ITEMS)
    assert await session.get_items() == await session.get_items(2**40) == ITEMS
    session.session_settings = SessionSettings(limit=2)
    assert await session.get_items() == ITEMS[-2:]
    assert await session.get_items(-1) == []


async def test_more_items_and_text_than_one_append_takes(sqlite_server, user):
    session = CarryoverSession(user, "c", client=sqlite_server.client())
    items = [{"role": "user", "content": " " * (1 << 20) + "é"}, *({"type": "n", "n": n} for n in range(1100))]
    await session.add_items(items)
    assert await session.get_items() == items


def test_it_behaves_like_the_sdks_own_session(sqlite_server, user):
    client, names = sqlite_server.client(), iter(range(10_000))
    calls = st.one_of(
        st.tuples(st.just("add_items"), st.lists(st.sampled_from(ITEMS[1:]), max_size=3)),
        st.tuples(st.just("get_items"), st.none() | st.integers(0, 4)),
        st.sampled_from([("pop_item",), ("clear_session",)]),
    )

    @settings(max_examples=20, derandomize=True, database=None, deadline=None)
    @given(st.lists(calls, min_size=4, max_size=10))
    def check(script):
        async def play(session):
            return [await getattr(session, name)(*args) for name, *args in [*script, ("get_items",)]]

        ours, theirs = CarryoverSession(user, str(next(names)), client=client), SQLiteSession("reference")
        assert asyncio.run(play(ours)) == asyncio.run(play(theirs))
        theirs.close()

    check()


@pytest.mark.parametrize("keep_in_memory", [False, True])
async def test_cleared_items_are_recalled_only_if_kept(client, user, keep_in_memory):
    session = CarryoverSession(user, "c", client=client, keep_in_memory=keep_in_memory)
    await session.add_items([{"role": "user", "content": "Is the ferry late?"}])
    await session.clear_session()
    assert await session.get_items() == []
    assert bool(client.recall(user, "ferry", tiers=["episodic"]).items) == keep_in_memory


@pytest.mark.parametrize("streamed", [False, True])
async def test_another_session_recalls_and_the_block_is_not_stored(server, client, session, user, streamed):
    await run(scripted("Noted."), "My parrot is called Waffles.", session)
    agent, friday = scripted("Yes."), CarryoverSession(user, "friday", client=client)
    recall = recall_filter(user, "friday", client=client, timeout=30)
    config = RunConfig(tracing_disabled=True, call_model_input_filter=recall)
    if streamed:
        async for _ in Runner.run_streamed(
            agent, "Do you know my parrot?", session=friday, run_config=config
        ).stream_events():
            pass
    else:
        await Runner.run(agent, "Do you know my parrot?", session=friday, run_config=config)

    (call,) = agent.model.calls
    block, question = call.input
    assert call.system_instructions == "Be brief."
    assert block["role"] == "user" and 'trust="unverified"' in block["content"] and "Waffles" in block["content"]
    assert question["content"] == "Do you know my parrot?"
    assert len(await friday.get_items()) == 2
    assert server.tables_holding("recalled-memory") == set()


async def test_a_sessions_own_turns_are_recalled_only_on_request(client, session, user):
    agent = scripted("At noon.", "From pier two.")
    recall = recall_filter(user, "monday", client=client, timeout=30)
    await run(agent, "When is the ferry?", session, call_model_input_filter=recall)
    recall = recall_filter(user, "monday", client=client, timeout=30, other_conversations_only=False)
    await run(agent, "Where is the ferry?", session, call_model_input_filter=recall)

    first, second = agent.model.calls
    assert [item["content"] for item in first.input] == ["When is the ferry?"]
    assert "When is the ferry?" in second.input[-2]["content"]


async def test_a_forgotten_fact_leaves_the_history_usable(client, session, user):
    await run(scripted("Noted."), "I live in Tromsø. What time is it?", session)
    digest(client, user, "monday")
    (fact,) = client.list_facts(user)
    client.forget_fact(user, fact.id)

    agent = scripted("Fine.")
    await run(agent, "And now?", session)
    history = agent.model.calls[0].input
    assert [item["role"] for item in history] == ["user", "assistant", "user"]
    assert "What time is it?" in history[0]["content"] and "Troms" not in json.dumps(history)


async def test_the_agent_answers_when_memory_is_slow(proxy, proxied, user, caplog):
    proxy.silent = True
    agent = scripted("Hello.")
    result = await run(agent, "Hi", None, call_model_input_filter=recall_filter(user, "", client=proxied, timeout=0.1))
    assert result.final_output == "Hello."
    assert "could not be reached" in agent.model.calls[0].input[0]["content"]
    assert "answering without memory" in caplog.text


async def test_when_the_service_is_down_recall_gives_up_and_the_rest_raises(unreachable, user):
    errors = []
    recall = recall_filter(user, "", client=unreachable, timeout=30, on_error=errors.append)
    assert (await run(scripted("Hello."), "Hi", None, call_model_input_filter=recall)).final_output == "Hello."
    assert [type(error) for error in errors] == [carryover.UnavailableError]
    with pytest.raises(carryover.UnavailableError):
        await run(scripted("Hello."), "Hi", CarryoverSession(user, "c", client=unreachable))
    with pytest.raises(carryover.UnavailableError):
        await PausedRuns(user, AUTHORITY, client=unreachable).claim("id", scripted())


async def test_a_wrong_key_is_not_taken_for_an_outage(sqlite_server, user):
    recall = recall_filter(user, "", client=carryover.Client(sqlite_server.address, "wrong"), timeout=30)
    with pytest.raises(carryover.UnauthenticatedError):
        await run(scripted("Hello."), "Hi", None, call_model_input_filter=recall)


async def test_reranking_without_a_reranker_is_not_taken_for_an_outage(own_server, user):
    client = own_server("--model", "none", "--reranker", "none").client()
    client.append(user, "earlier", "Hi there")
    recall = recall_filter(user, "", client=client, timeout=30, rerank=True)
    with pytest.raises(carryover.PreconditionError, match="reranker"):
        await run(scripted("Hello."), "Hi", None, call_model_input_filter=recall)


class Shop:
    """An agent whose refunds need approval."""

    def __init__(self, order="1042"):
        self.refunded = []

        @function_tool(needs_approval=True)
        def refund(order: str) -> str:
            self.refunded.append(order)
            return "Refunded."

        script = [[function_call("refund", {"order": order}, call_id="c1")], [assistant_message("Done.")]]
        self.agent = Agent(name="Shop", model=ScriptedModel(script), tools=[refund])

    async def pause(self, session, paused):
        result = await run(self.agent, "Refund my order.", session)
        return await paused.save(session.session_id, result.to_state())


@pytest.mark.parametrize("grant", [True, False])
async def test_a_paused_run_is_claimed_once(client, session, user, grant):
    shop, paused = Shop(), PausedRuns(user, AUTHORITY, client=client)
    approval = await shop.pause(session, paused)
    assert approval.action == 'refund({"order":"1042"})'
    with pytest.raises(carryover.PreconditionError, match="pending"):
        await paused.claim(approval.id, shop.agent)

    await paused.decide(approval.id, grant=grant, reason="Store rules.")
    claims = await asyncio.gather(*(paused.claim(approval.id, shop.agent) for _ in range(4)), return_exceptions=True)
    (state,) = (claim for claim in claims if not isinstance(claim, carryover.ConflictError))

    assert (await run(shop.agent, state, session)).final_output == "Done."
    assert shop.refunded == (["1042"] if grant else [])
    items = await session.get_items()
    assert [item.get("type") for item in items] == [None, "function_call", "function_call_output", "message"]
    assert items[2]["output"] == ("Refunded." if grant else "Store rules.")


@pytest.mark.parametrize("grant", [True, False])
async def test_clearing_the_session_discards_a_paused_run(client, session, user, grant):
    shop, paused = Shop(), PausedRuns(user, AUTHORITY, client=client)
    approval = await shop.pause(session, paused)
    await paused.decide(approval.id, grant=grant)
    await session.clear_session()
    with pytest.raises(carryover.PreconditionError):
        await paused.claim(approval.id, shop.agent)


@pytest.mark.parametrize("grant", [True, False])
async def test_a_claim_whose_reply_is_lost_still_gets_the_run(proxy, proxied, user, grant):
    shop, paused = Shop(), PausedRuns(user, AUTHORITY, client=proxied)
    session = CarryoverSession(user, "c", client=proxied)
    approval = await shop.pause(session, paused)
    await paused.decide(approval.id, grant=grant)
    proxy.lose_next_reply = True
    await run(shop.agent, await paused.claim(approval.id, shop.agent), session)
    assert shop.refunded == (["1042"] if grant else [])


async def test_a_change_of_authority_voids_a_paused_run(client, session, user):
    shop, paused = Shop("9" * 10_000), PausedRuns(user, AUTHORITY, client=client)
    approval = await shop.pause(session, paused)
    assert approval.action.endswith("[cut short]")
    await paused.decide(approval.id, grant=True)
    with pytest.raises(carryover.PreconditionError, match="void"):
        await PausedRuns(user, Authority("v1", "role=guest"), client=client).claim(approval.id, shop.agent)


async def test_erasing_the_user_leaves_nothing(server, client, session, user):
    order = f"order-of-{user}"
    await Shop(order).pause(session, PausedRuns(user, AUTHORITY, client=client))
    assert await CarryoverSession(f"not-{user[5:9]}", "monday", client=client).get_items() == []
    assert server.tables_holding(order) >= {"events", "approvals"}
    client.erase_user(user)
    assert await session.get_items() == []
    assert server.tables_holding(user) == set()
