from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import datetime
from typing import Any, Literal, TypeAlias

from carryover._types.facts import Origin
from carryover._types.manifest import Manifest

Role: TypeAlias = Literal["user", "assistant", "system", "tool"]


@dataclass(frozen=True)
class Event:
    """One entry of a conversation. Its text is searched and learned from; its payload comes back byte for byte."""

    role: Role
    text: str = ""
    _: KW_ONLY
    id: str = ""
    speaker: str = ""
    time: datetime | None = None
    importance: float | None = None
    call_ids: Sequence[str] = ()
    reasoning: bool = False
    payload: bytes = b""
    payload_format: str = ""
    tags: Sequence[str] = ()
    metadata: Any = None
    seq: int = 0
    receive_time: datetime | None = None


@dataclass(frozen=True, kw_only=True)
class Appended:
    """`appended` counts the events that were new. `erased` means that some were left out, having been erased."""

    appended: int
    last_seq: int
    digested: bool
    erased: bool


@dataclass(frozen=True, kw_only=True)
class Replaced:
    removed: int
    last_removed: Event | None
    appended: int
    last_seq: int


@dataclass(frozen=True, kw_only=True)
class Change:
    """A new event, a cut or the closing. Watching from its cursor carries on after it."""

    cursor: str
    event: Event | None
    cut_from_seq: int | None
    closed: bool | None


@dataclass(frozen=True, kw_only=True)
class Summary:
    from_seq: int
    to_seq: int
    text: str
    origin: Origin | None
    actor: str
    update_time: datetime | None
    manifest: Manifest | None
