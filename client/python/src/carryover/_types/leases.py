from dataclasses import KW_ONLY, dataclass
from datetime import datetime

from carryover._types.events import Event
from carryover._types.facts import Kind


@dataclass(frozen=True, kw_only=True)
class Lease:
    """A range of events to digest. The earlier events are for context, and notes cannot cite them."""

    id: str
    user: str
    conversation: str
    events: tuple[Event, ...]
    earlier_events: tuple[Event, ...]
    attempt: int
    expire_time: datetime


@dataclass(frozen=True)
class Note:
    """Proposes a fact. The quote must occur in the leased event."""

    text: str
    _: KW_ONLY
    event_id: str
    quote: str
    kind: Kind | None = None
    subject: str = ""
    key: str = ""
    importance: float | None = None
