from dataclasses import KW_ONLY, dataclass, field
from datetime import datetime
from typing import Literal, TypeAlias

KeyRole: TypeAlias = Literal["agent", "summarizer", "curator", "admin"]
KeyStatus: TypeAlias = Literal["active", "rotating", "expired", "revoked"]


@dataclass(frozen=True)
class Grant:
    space: str
    _: KW_ONLY
    write: bool = False


@dataclass(frozen=True)
class RateLimit:
    """No calls a minute means no limit."""

    calls_per_minute: int = 0
    _: KW_ONLY
    burst: int = 0


@dataclass(frozen=True, kw_only=True)
class Key:
    id: str
    name: str
    role: KeyRole
    tenant: str
    user: str
    grants: tuple[Grant, ...]
    create_time: datetime
    revoke_time: datetime | None
    status: KeyStatus
    expire_time: datetime | None
    rate_limit: RateLimit | None
    rotate_time: datetime | None
    grace_end_time: datetime | None


@dataclass(frozen=True, kw_only=True)
class NewKey:
    """The secret is given this once."""

    key: Key
    secret: str = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class AuditEntry:
    id: str
    time: datetime
    actor: str
    actor_user: str
    action: str
    scope_id: str
    user: str
    space: str
    object: str
