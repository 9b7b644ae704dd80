from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal, TypeAlias

from carryover._types.facts import Evidence, Fact, Kind, Source

Tier: TypeAlias = Literal["episodic", "semantic"]
Signal: TypeAlias = Literal[
    "words", "similarity", "neighbours", "question", "conversation", "speaker", "date", "statement"
]


@dataclass(frozen=True, kw_only=True)
class Weights:
    """How much each part of the score counts, from 0 to 1. None keeps the default."""

    relevance: float | None = None
    recency: float | None = None
    importance: float | None = None


@dataclass(frozen=True, kw_only=True)
class RecallFilter:
    """An item must pass every field that is set. `metadata` is a filter such as {"priority": {"$gte": 10}}."""

    start_time: datetime | None = None
    end_time: datetime | None = None
    conversations: Sequence[str] = ()
    agents: Sequence[str] = ()
    kinds: Sequence[Kind] = ()
    tags: Sequence[str] = ()
    metadata: Any = None


@dataclass(frozen=True, kw_only=True)
class Score:
    total: float
    relevance: float
    recency: float
    importance: float
    words: float
    similarity: float
    rerank: float | None


@dataclass(frozen=True, kw_only=True)
class RecallItem:
    """A fact, or a passage of a turn."""

    tier: Tier
    text: str
    trust: Literal["unverified"]
    outdated: bool
    evidence: tuple[Evidence, ...]
    score: Score
    source: Source | None
    time: datetime
    age: timedelta
    fact: Fact | None
    role: str
    speaker: str
    space: str
    truncated: bool
    tags: tuple[str, ...]
    metadata: Any


@dataclass(frozen=True, kw_only=True)
class Timing:
    stage: str
    duration: timedelta


@dataclass(frozen=True, kw_only=True)
class Recalled:
    """`context` is the block for the prompt, and holds exactly the items, which come best first."""

    context: str
    items: tuple[RecallItem, ...]
    context_tokens: int
    pending_events: int
    words_only: bool
    timings: tuple[Timing, ...]
