from dataclasses import dataclass
from datetime import datetime

from carryover._types.conversations import ProviderHandle


@dataclass(frozen=True, kw_only=True)
class LayerCount:
    layer: str
    deleted: int
    rewritten: int


@dataclass(frozen=True, kw_only=True)
class BeyondReach:
    """A place where copies may remain."""

    kind: str
    advice: str
    count: int
    handles: tuple[ProviderHandle, ...]
    files: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Receipt:
    """What an erasure did, or in a dry run would do. The related facts mention the same things, and stay."""

    id: str
    dry_run: bool
    purged: bool
    already_done: bool
    layers: tuple[LayerCount, ...]
    beyond_reach: tuple[BeyondReach, ...]
    related_fact_ids: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Erasure:
    """An entry of the ledger, which holds no content and no names."""

    id: str
    time: datetime
    kind: str
    scope_id: str
    targets: tuple[str, ...]
