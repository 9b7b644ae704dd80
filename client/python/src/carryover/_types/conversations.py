from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import datetime
from typing import Literal, TypeAlias

from carryover._types.events import Event
from carryover._types.manifest import Manifest

HistoryOwner: TypeAlias = Literal["service", "caller", "provider", "nobody"]


@dataclass(frozen=True)
class ProviderHandle:
    """How a model's provider finds the history that it holds: by one of the two ids."""

    provider: str
    _: KW_ONLY
    conversation_id: str = ""
    response_id: str = ""
    manifest: Manifest | None = None


@dataclass(frozen=True, kw_only=True)
class JoinKeys:
    """Ids that a conversation can later be found by."""

    run_id: str = ""
    trace_id: str = ""
    provider_id: str = ""


@dataclass(frozen=True, kw_only=True)
class Conversation:
    user: str
    id: str
    title: str
    agent: str
    history_owner: HistoryOwner
    keep_copy: bool
    standalone: bool
    handle: ProviderHandle | None
    parent: str
    parent_call_id: str
    forked_from: str
    forked_at_seq: int
    imported_from: str
    last_seq: int
    create_time: datetime
    active_time: datetime
    close_time: datetime | None


@dataclass(frozen=True)
class Snapshot:
    """A history as a value. The summary stands in for its first `summarized_events` events."""

    events: Sequence[Event] = ()
    _: KW_ONLY
    summary: str = ""
    summarized_events: int = 0
    version: int = 1


@dataclass(frozen=True, kw_only=True)
class Window:
    """The part of a history to send to a model, and the tool calls and results that had to be left out."""

    summary: str
    events: tuple[Event, ...]
    unanswered_calls: tuple[Event, ...]
    orphan_results: tuple[Event, ...]
    stranded_results: tuple[Event, ...]
    tokens: int
    truncated: bool
