from dataclasses import KW_ONLY, dataclass
from datetime import datetime
from typing import Literal, TypeAlias

from carryover._types.conversations import Conversation, ProviderHandle, Window
from carryover._types.facts import FactStatus
from carryover._types.recall import RecallItem
from carryover._types.work import Approval, StateEntry, Task

EntryKind: TypeAlias = Literal[
    "history", "summary", "handle", "tool_call", "tool_result", "task", "state", "approval", "effect", "fact", "turn"
]


@dataclass(frozen=True)
class CurrentFact:
    """Something known to be so now. It is not stored, and stored facts with its key and subject are withheld."""

    key: str
    text: str
    _: KW_ONLY
    subject: str = ""


@dataclass(frozen=True, kw_only=True)
class ManifestEntry:
    kind: EntryKind
    id: str
    reason: str
    owner: str


@dataclass(frozen=True, kw_only=True)
class FactChange:
    """A forgotten fact has no status and no key."""

    fact_id: str
    forgotten: bool
    status: FactStatus | None
    key: str
    time: datetime


@dataclass(frozen=True, kw_only=True)
class OpenManifest:
    """Names what an opening handed back, what must be fetched again, and what it left out."""

    replayed: tuple[ManifestEntry, ...]
    refresh: tuple[ManifestEntry, ...]
    withheld: tuple[ManifestEntry, ...]
    changed_facts: tuple[FactChange, ...]


@dataclass(frozen=True, kw_only=True)
class Opened:
    """`context` is the block for the prompt. The fields after `tokens` are its sections, as data."""

    context: str
    manifest: OpenManifest
    conversation: Conversation
    tokens: int
    window: Window | None
    handle: ProviderHandle | None
    task: Task | None
    state: tuple[StateEntry, ...]
    profile: tuple[RecallItem, ...]
    recalled: tuple[RecallItem, ...]
    approvals: tuple[Approval, ...]
    other_tasks: tuple[Task, ...]
