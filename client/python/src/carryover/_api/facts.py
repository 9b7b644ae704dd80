from collections.abc import Sequence
from datetime import datetime
from typing import Any

from carryover._codec import build, read
from carryover._connection import operation
from carryover._pages import Pages, listing
from carryover._proto import semantic_pb2 as pb
from carryover._transport import Steps
from carryover._types.erasure import Receipt
from carryover._types.events import Role
from carryover._types.facts import (
    Decision,
    Fact,
    FactHistory,
    FactStatus,
    Judgement,
    Kind,
    Outcome,
    PolicyTrial,
    Source,
    Space,
)
from carryover._types.manifest import Manifest


class Facts:
    @operation
    def add_fact(
        self,
        owner: str | Space,
        text: str,
        *,
        key: str = "",
        subject: str = "",
        kind: Kind | None = None,
        importance: float | None = None,
        data: Any = None,
        tags: Sequence[str] = (),
        source: Source | None = None,
        time: datetime | None = None,
        remember: bool = False,
        manifest: Manifest | None = None,
        conversation: str = "",
        request_id: str = "",
    ) -> Steps[Judgement]:
        """Offers a fact to the write policy. A later fact with the same key and subject supersedes it."""
        reply = yield build(
            pb.AddFactRequest,
            **_scope(owner),
            text=text,
            key=key,
            subject=subject,
            kind=kind,
            importance=importance,
            data=data,
            tags=tags,
            source=source,
            time=time,
            remember=remember,
            manifest=manifest,
            conversation=conversation,
            request_id=request_id,
        )
        return read(Judgement, reply)

    @operation
    def get_fact(self, owner: str | Space, id: str) -> Steps[Fact]:
        """Returns any version, current or not."""
        reply = yield build(pb.GetFactRequest, **_scope(owner), id=id)
        return read(Fact, reply.fact)

    @listing
    def list_facts(
        self,
        owner: str | Space,
        *,
        statuses: Sequence[FactStatus] = (),
        kind: Kind | None = None,
        conflicting: bool = False,
        valid_at: datetime | None = None,
        believed_at: datetime | None = None,
    ) -> Pages[Fact]:
        """Lists current facts, oldest first, unless asked for others."""
        request = build(
            pb.ListFactsRequest,
            **_scope(owner),
            statuses=statuses,
            kind=kind,
            conflicting=conflicting,
            valid_at=valid_at,
            believed_at=believed_at,
        )
        return Pages(Fact, "facts", request)

    @operation
    def get_fact_history(self, owner: str | Space, id: str) -> Steps[FactHistory]:
        """Returns every version of a fact, when each held, and who changed it and why."""
        reply = yield build(pb.GetFactHistoryRequest, **_scope(owner), id=id)
        return read(FactHistory, reply)

    @operation
    def supersede_fact(
        self,
        owner: str | Space,
        id: str,
        text: str,
        *,
        reason: str = "",
        importance: float | None = None,
        data: Any = None,
        source: Source | None = None,
        remember: bool = False,
    ) -> Steps[Judgement]:
        """Replaces a current fact. From a less trusted source both stay, as a conflict, and the decision says so."""
        reply = yield build(
            pb.SupersedeFactRequest,
            **_scope(owner),
            id=id,
            text=text,
            reason=reason,
            importance=importance,
            data=data,
            source=source,
            remember=remember,
        )
        return read(Judgement, reply)

    @operation
    def retract_fact(
        self, owner: str | Space, id: str, *, reason: str, source: Source | None = None
    ) -> Steps[Judgement]:
        """Ends a fact with no replacement. Its history stays."""
        reply = yield build(pb.RetractFactRequest, **_scope(owner), id=id, reason=reason, source=source)
        return read(Judgement, reply)

    @operation
    def restore_fact(self, owner: str | Space, id: str, *, reason: str) -> Steps[Judgement]:
        """Makes an ended version current again."""
        reply = yield build(pb.RestoreFactRequest, **_scope(owner), id=id, reason=reason)
        return read(Judgement, reply)

    @operation
    def confirm_fact(
        self, owner: str | Space, id: str, *, reason: str = "", source: Source | None = None
    ) -> Steps[Judgement]:
        """Says that a fact still holds."""
        reply = yield build(pb.ConfirmFactRequest, **_scope(owner), id=id, reason=reason, source=source)
        return read(Judgement, reply)

    @operation
    def pin_fact(self, owner: str | Space, id: str, *, unpin: bool = False, reason: str = "") -> Steps[Judgement]:
        """Lets only a curator or an admin end a fact."""
        reply = yield build(pb.PinFactRequest, **_scope(owner), id=id, unpin=unpin, reason=reason)
        return read(Judgement, reply)

    @operation
    def approve_fact(self, owner: str | Space, id: str, *, reason: str = "") -> Steps[Judgement]:
        """Lets a held fact through."""
        reply = yield build(pb.ApproveFactRequest, **_scope(owner), id=id, reason=reason)
        return read(Judgement, reply)

    @operation
    def reject_fact(self, owner: str | Space, id: str, *, reason: str = "") -> Steps[Judgement]:
        """Declines a held fact."""
        reply = yield build(pb.RejectFactRequest, **_scope(owner), id=id, reason=reason)
        return read(Judgement, reply)

    @operation
    def forget_fact(
        self, owner: str | Space, id: str, *, dry_run: bool = False, wait: bool = True, request_id: str = ""
    ) -> Steps[Receipt]:
        """Destroys every version of a fact, and masks the words that stated it."""
        reply = yield build(
            pb.ForgetFactRequest, **_scope(owner), id=id, dry_run=dry_run, wait=wait, request_id=request_id
        )
        return read(Receipt, reply.receipt)

    @listing
    def list_decisions(
        self, owner: str | Space, *, outcome: Outcome | None = None, conversation: str = "", fact_id: str = ""
    ) -> Pages[Decision]:
        """Lists what the write policy and callers decided, newest first."""
        request = build(
            pb.ListDecisionsRequest, **_scope(owner), outcome=outcome, conversation=conversation, fact_id=fact_id
        )
        return Pages(Decision, "decisions", request)

    @operation
    def try_policy(
        self,
        owner: str | Space,
        text: str,
        *,
        role: Role = "user",
        speaker: str = "",
        time: datetime | None = None,
        direct: bool = False,
        policy: str = "",
    ) -> Steps[PolicyTrial]:
        """Shows what the write policy, or one given in YAML, would make of a text. It stores nothing."""
        reply = yield build(
            pb.TryPolicyRequest,
            **_scope(owner),
            text=text,
            role=role,
            speaker=speaker,
            time=time,
            direct=direct,
            policy=policy,
        )
        return read(PolicyTrial, reply)


def _scope(owner: str | Space) -> dict[str, str]:
    return {"space": owner.name} if isinstance(owner, Space) else {"user": owner}
