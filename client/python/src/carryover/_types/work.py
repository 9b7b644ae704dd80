from dataclasses import KW_ONLY, dataclass, field
from datetime import datetime
from typing import Literal, TypeAlias

from carryover._types.manifest import Manifest

TaskStatus: TypeAlias = Literal["open", "done", "abandoned"]
ApprovalStatus: TypeAlias = Literal["pending", "granted", "denied", "claimed", "void"]
EffectStatus: TypeAlias = Literal["new", "started", "done"]


@dataclass(frozen=True, kw_only=True)
class StateEntry:
    conversation: str
    key: str
    value: str
    revision: int
    manifest: Manifest | None
    update_time: datetime
    expire_time: datetime | None


@dataclass(frozen=True)
class Step:
    text: str
    _: KW_ONLY
    done: bool = False
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class Task:
    id: str
    conversation: str
    title: str
    steps: tuple[Step, ...]
    status: TaskStatus
    revision: int
    create_time: datetime
    update_time: datetime


@dataclass(frozen=True)
class Authority:
    """What an approval rests on: the version of your rules, and the user's rights. A change in either voids it."""

    policy_version: str
    authorization: str = field(repr=False)  # it may be a token


@dataclass(frozen=True, kw_only=True)
class Approval:
    id: str
    conversation: str
    action: str
    status: ApprovalStatus
    reason: str
    policy_version: str
    at_seq: int
    decided_by: str
    create_time: datetime
    expire_time: datetime | None


@dataclass(frozen=True, kw_only=True)
class Claim:
    """Act only if `claimed`. After `claimed_earlier`, an earlier try may have acted: go on only behind an effect."""

    claimed: bool
    claimed_earlier: bool
    denial_claimed: bool
    approval: Approval
    state: bytes

    def __bool__(self) -> bool:
        return self.claimed


@dataclass(frozen=True, kw_only=True)
class Begun:
    """Go ahead only if the status is "new". "started" means that the outcome is unknown, and "done" has a result."""

    status: EffectStatus
    result: str

    def __bool__(self) -> bool:
        return self.status == "new"


@dataclass(frozen=True, kw_only=True)
class Effect:
    key: str
    conversation: str
    status: EffectStatus
    result: str
    begin_time: datetime
    complete_time: datetime | None
