from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, TypeAlias

from carryover._types.manifest import Manifest

Kind: TypeAlias = Literal["profile", "preference", "instruction", "decision", "knowledge"]
Source: TypeAlias = Literal["admin", "user", "agent", "tool"]
FactStatus: TypeAlias = Literal["current", "superseded", "retracted", "held", "declined", "expired"]
Origin: TypeAlias = Literal["direct", "builtin", "llm", "summarizer", "import"]
Outcome: TypeAlias = Literal[
    "store",
    "reinforce",
    "supersede",
    "hold",
    "reject",
    "retract",
    "restore",
    "confirm",
    "pin",
    "unpin",
    "approve",
    "edit",
    "forget",
]


@dataclass(frozen=True)
class Space:
    """Names a shared space, where a call would otherwise take a user."""

    name: str


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """Points at the words that something came from. The span is in UTF-8 bytes."""

    conversation: str
    event_id: str
    seq: int
    start: int
    end: int


@dataclass(frozen=True, kw_only=True)
class Fact:
    """One version of something worth remembering."""

    id: str
    text: str
    kind: Kind | None
    subject: str
    key: str
    importance: float
    sensitivity: str
    data: Any
    tags: tuple[str, ...]
    source: Source | None
    status: FactStatus | None
    pinned: bool
    evidence: tuple[Evidence, ...]
    conflicts_with: tuple[str, ...]
    lineage: str
    valid_from: datetime | None
    valid_to: datetime | None
    confirm_time: datetime | None
    create_time: datetime | None
    expire_time: datetime | None
    manifest: Manifest | None


@dataclass(frozen=True, kw_only=True)
class Decision:
    """What the write policy or a caller decided, and why."""

    id: int
    time: datetime | None
    outcome: Outcome
    rule: str
    reason: str
    origin: Origin | None
    actor: str
    policy_version: int
    fact_id: str
    related_fact_ids: tuple[str, ...]
    evidence: Evidence | None


@dataclass(frozen=True, kw_only=True)
class Judgement:
    """What became of a write. There is no fact if it was rejected."""

    fact: Fact | None
    decision: Decision


@dataclass(frozen=True, kw_only=True)
class Period:
    fact_id: str
    valid_from: datetime
    valid_to: datetime | None
    status: FactStatus


@dataclass(frozen=True, kw_only=True)
class FactHistory:
    versions: tuple[Fact, ...]
    periods: tuple[Period, ...]
    decisions: tuple[Decision, ...]


@dataclass(frozen=True, kw_only=True)
class PolicyTrial:
    redacted_text: str
    judgements: tuple[Judgement, ...]
