import asyncio
import dataclasses
import threading
from datetime import datetime, timedelta, timezone

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import carryover
from carryover import Event, JoinKeys, ProviderHandle


def texts(events):
    return [event.text for event in events]


def test_an_event_comes_back_as_it_was_given(client, user):
    said = datetime(2026, 3, 1, 9, 30, tzinfo=timezone(timedelta(hours=-5)))
    event = Event(
        "assistant", "Checking.", id="e1", speaker="Max", time=said, importance=0.0, call_ids=("call",), reasoning=True,
        payload=b"\0\xff", payload_format="raw", tags=("travel",), metadata={"big": 2**60},
    )  # fmt: skip
    client.append(user, "c", event)
    (stored,) = client.list_events(user, "c")
    assert stored == dataclasses.replace(event, seq=1, receive_time=stored.receive_time)
    assert stored.time.utcoffset() == said.utcoffset()
    assert stored.receive_time.tzinfo


async def test_lists_run_across_pages(async_client, client, user):
    for start in (0, 600):
        client.append(user, "c", (Event("system", id=str(n)) for n in range(start, start + 600)))
    assert [event.seq for event in client.list_events(user, "c")] == list(range(1, 1201))
    latest = async_client.list_events(user, "c", last=1100, newest_first=True)
    assert [event.seq async for event in latest] == list(range(1200, 100, -1))
    assert list(client.list_events(user, "c", last=0)) == []


def test_replacing_the_end_of_a_history(client, user):
    client.append(user, "c", [Event("user", "one"), Event("assistant", "two")])
    assert client.replace_events(user, "c", Event("assistant", "three"), last=1).last_removed.text == "two"
    assert texts(client.list_events(user, "c")) == ["one", "three"]


def test_any_string_can_be_said_and_asked(sqlite_server, user):
    client = sqlite_server.client()

    @settings(max_examples=40, derandomize=True, database=None, deadline=None)
    @given(st.text(st.characters(categories=["Cs", "Cc", "Ll", "So"]), max_size=12))
    def check(text):
        seq = client.append(user, "c", text).last_seq
        (event,) = client.list_events(user, "c", after_seq=seq - 1)
        assert [c for c in event.text if c.islower()] == [c for c in text if c.islower()]
        client.recall(user, text)

    check()
    client.append(user, "half", "a\ud83d b")
    assert texts(client.list_events(user, "half")) == ["a\ufffd b"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda c: c.recall("ada\ud800"), "user: an id must not hold a lone surrogate"),
        (lambda c: c.recall(7), "user: want str, not int"),
        (lambda c: c.recall("ada", tiers=["facts"]), "tiers: want one of episodic, semantic, not 'facts'"),
        (lambda c: c.recall("ada", spaces="team"), "spaces: want a list, not str"),
        (lambda c: c.recall("ada", now="today"), "now: want datetime, not str"),
        (lambda c: c.recall("ada", limit=2**40), "limit: "),
        (lambda c: c.append("ada", "c", [{"role": "user"}]), "events: want Event, not dict"),
        (lambda c: c.add_fact("ada", "Tall", data={1, 2}), "data: .* not JSON serializable"),
    ],
)
def test_a_wrong_value_is_named_before_anything_is_sent(unreachable, call, message):
    with pytest.raises(carryover.InvalidArgumentError, match=message):
        call(unreachable)


def test_a_conversations_life(client, user):
    created = client.create_conversation(user, agent="planner", join_keys=JoinKeys(run_id=user))
    client.append(user, created.id, [Event("user", "Plan a trip."), Event("assistant", "Where to?")], wait=True)
    assert client.update_conversation(user, created.id, title="Trip").title == "Trip"
    assert [found.id for found in client.find_conversations(user)] == [created.id]
    assert [listed.id for listed in client.list_conversations(user, agent="planner")] == [created.id]

    assert client.fork_conversation(user, created.id, "fork", at_seq=1).forked_from == created.id
    client.create_conversation(user, "loaded", snapshot=client.get_snapshot(user, "fork"))
    assert texts(client.list_events(user, "loaded")) == ["Plan a trip."]

    (summary,) = client.list_summaries(user, created.id)
    assert client.replace_summary(user, created.id, summary.from_seq, "A trip.", reason="Shorter").text == "A trip."
    client.compact_conversation(user, created.id, 1, "They want a trip.")
    window = client.get_window(user, created.id)
    assert (window.summary, texts(window.events)) == ("They want a trip.", ["Where to?"])

    assert client.close_conversation(user, created.id).close_time
    with pytest.raises(carryover.PreconditionError):
        client.append(user, created.id, "Wait!")


def test_a_providers_handle_comes_back(client, user):
    client.create_conversation(user, "c", handle=ProviderHandle("openai", response_id="resp_1"))
    assert client.get_conversation(user, "c").history_owner == "provider"
    assert client.open_conversation(user, "c").handle.response_id == "resp_1"


def test_a_watch_misses_nothing_across_a_restart(server, client, user):
    client.append(user, "c", "one")
    watch = client.watch(user, "c", after_seq=0)
    first = next(watch)
    server.restart()
    client.append(user, "c", "two")
    second = next(watch)
    assert texts([first.event, second.event]) == ["one", "two"]

    client.replace_events(user, "c", last=1)
    client.close_conversation(user, "c")
    assert [(change.cut_from_seq, change.closed) for change in watch] == [(2, None), (None, True)]
    assert list(client.watch(user, "c", cursor=second.cursor))[-1].closed


async def test_an_async_watch_can_be_cancelled_while_it_is_quiet(async_client, user):
    await async_client.append(user, "c", "one")
    watch = async_client.watch(user, "c", after_seq=0)
    assert (await anext(watch)).event.text == "one"
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(anext(watch), 0.05)

    for reader in [thread for thread in threading.enumerate() if thread.name.startswith("carryover-watch")]:
        reader.join(30)
        assert not reader.is_alive()


def test_a_watch_does_not_wait_for_a_server_that_was_never_there(unreachable, user):
    with pytest.raises(carryover.UnavailableError):
        next(unreachable.watch(user, "c"))
