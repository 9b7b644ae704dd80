"""Long-term memory of a graph's messages: one step that records them, and one that recalls."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from langchain_core.messages import (
    AIMessage,
    BaseMessage,
    HumanMessage,
    SystemMessage,
    ToolMessage,
    convert_to_messages,
)
from langchain_core.prompt_values import PromptValue
from langchain_core.runnables import Runnable, RunnableConfig, RunnableLambda

from carryover import AsyncClient, Client
from carryover._batches import MAX_ID_BYTES, MAX_TEXT_BYTES
from carryover._codec import build, clip
from carryover._connection import transport_of
from carryover._errors import invalid
from carryover._proto import episodic_pb2
from carryover._recaller import Recaller, RecallOptions
from carryover._transport import Steps
from carryover.langgraph._run import DEFAULT_USER_KEY, Binding, generation_of, thread_of

_RECALLED_ID = "carryover-recalled"
_FIRST_PAGE, _LATER_PAGES = 20, 1000  # of events; only a replay or a state with no history needs more than the first
_EVENTS_PER_CALL = 50  # of the largest size, so many fit in a request
_MAX_CALL_IDS = 256


def recall_memory(
    client: Client | AsyncClient | None = None,
    *,
    user: str | None = None,
    user_key: str = DEFAULT_USER_KEY,
    messages_key: str = "messages",
    **options: Unpack[RecallOptions],
) -> Runnable[Any, list[BaseMessage]]:
    """Returns a step to put before a model, as in `recall_memory() | model`. It takes messages, a prompt or a state.

    It recalls what bears on the user's last message, and puts that before it as a message of its
    own. Only the model sees it. If the server is slow or down, the message says so instead.
    """
    binding, recaller = Binding(user, user_key), Recaller(client, **options)

    def recall(given: Any, config: RunnableConfig) -> list[BaseMessage]:
        messages = _messages_of(given, messages_key)
        place, query = _question(messages)
        return _with_context(messages, place, recaller.context(binding.user_of(config), query, thread_of(config)))

    async def arecall(given: Any, config: RunnableConfig) -> list[BaseMessage]:
        messages = _messages_of(given, messages_key)
        place, query = _question(messages)
        context = await recaller.acontext(binding.user_of(config), query, thread_of(config))
        return _with_context(messages, place, context)

    return RunnableLambda(recall, arecall, name="recall_memory")


def record_messages(
    client: Client | AsyncClient | None = None,
    *,
    user: str | None = None,
    user_key: str = DEFAULT_USER_KEY,
    messages_key: str = "messages",
) -> Runnable[Any, None]:
    """Returns a node that appends the state's new messages to the conversation that is named like the thread.

    Each is stored once, however often the graph replays. System messages are left out.
    """
    binding, transport = Binding(user, user_key), transport_of(client)

    def record(state: Any, config: RunnableConfig) -> None:
        transport.run(_record(binding.user_of(config), config, _messages_of(state, messages_key)))

    async def arecord(state: Any, config: RunnableConfig) -> None:
        await transport.arun(_record(binding.user_of(config), config, _messages_of(state, messages_key)))

    return RunnableLambda(record, arecord, name="record_messages")


def _messages_of(given: Any, key: str) -> list[BaseMessage]:
    """Leaves out what was recalled before, in case it has been put in the state."""
    if isinstance(given, str | BaseMessage):
        given = [given]
    elif not isinstance(given, Sequence | PromptValue):
        given = given.get(key) if isinstance(given, Mapping) else getattr(given, key, None)
    if given is None:
        raise invalid("messages_key", f"the state has no {key!r}")
    return [message for message in convert_to_messages(given) if message.id != _RECALLED_ID]


def _question(messages: Sequence[BaseMessage]) -> tuple[int, str]:
    """Finds the place and the text of the user's last message. With none, the place is after the system prompt."""
    for place in reversed(range(len(messages))):
        if isinstance(messages[place], HumanMessage):
            return place, messages[place].text
    return next((i for i, message in enumerate(messages) if not isinstance(message, SystemMessage)), len(messages)), ""


def _with_context(messages: list[BaseMessage], place: int, context: str) -> list[BaseMessage]:
    return [*messages[:place], HumanMessage(context, id=_RECALLED_ID), *messages[place:]] if context else messages


def _record(user: str, config: RunnableConfig, messages: Sequence[BaseMessage]) -> Steps[None]:
    if not (thread := thread_of(config)):
        raise invalid("thread_id", "the run's config needs one, to name the conversation")
    events = [event for place, message in enumerate(messages) if (event := _event_of(message, place))]
    if not events:
        return
    events = _unrecorded(events, (yield from _recorded_since(user, thread, {event.id for event in events})))
    generation = generation_of(config, user)
    for start in range(0, len(events), _EVENTS_PER_CALL):
        some = events[start : start + _EVENTS_PER_CALL]
        yield build(
            episodic_pb2.AppendEventsRequest, user=user, conversation=thread, events=some, generation=generation
        )


def _recorded_since(user: str, thread: str, ids: set[str]) -> Steps[list[str]]:
    """Gives the ids of a conversation's events, oldest first, from at least as far back as the last among `ids`."""
    request = build(episodic_pb2.ListEventsRequest, user=user, conversation=thread, page_size=_FIRST_PAGE)
    request.range.newest_first = True
    recorded: list[str] = []
    while True:
        page = yield request
        recorded += [event.id for event in page.events]
        if not page.next_page_token or any(event.id in ids for event in page.events):
            return recorded[::-1]
        request.page_token, request.page_size = page.next_page_token, _LATER_PAGES


def _event_of(message: BaseMessage, place: int) -> episodic_pb2.Event | None:
    """Gives an event whose id is a hash of what is said, a dot, and a hash of the message's own id or place."""
    match message:
        case HumanMessage():
            role, calls = "user", []
        case AIMessage():
            role, calls = "assistant", [call["id"] for call in message.tool_calls if call["id"]]
        case ToolMessage():
            role, calls = "tool", [message.tool_call_id]
        case _:
            return None
    text = clip(message.text, MAX_TEXT_BYTES)
    if not (text.strip() or calls):
        return None
    return build(
        episodic_pb2.Event,
        id=f"{_digest(role, text, *calls)}.{_digest(message.id or str(place))}",
        role=role,
        text=text,
        speaker=clip(message.name or "", MAX_ID_BYTES),
        call_ids=calls[:_MAX_CALL_IDS],
    )


def _digest(*parts: str) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=10).hexdigest()


def _unrecorded(events: list[episodic_pb2.Event], recorded: list[str]) -> list[episodic_pb2.Event]:
    """Drops the events up to the last that is recorded, and those after it that a replay has only said again.

    A replay gives its messages new ids, so it is known by saying what the conversation already says from there on.
    """
    places = {event_id: place for place, event_id in enumerate(recorded)}
    first = max((i + 1 for i, event in enumerate(events) if event.id in places), default=0)
    sayings = [event_id.partition(".")[0] for event_id in recorded]
    later = sayings[places[events[first - 1].id] + 1 :] if first else sayings
    for i in range(first, len(events)):
        saying = events[i].id.partition(".")[0]
        if saying not in (later if i else later[:1]):  # with nothing before it, it can only repeat the start
            return events[i:]
        later = later[later.index(saying) + 1 :]
    return []
