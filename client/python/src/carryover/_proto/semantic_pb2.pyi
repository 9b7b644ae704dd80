from carryover._proto import decision_pb2 as _decision_pb2
from carryover._proto import erasure_pb2 as _erasure_pb2
from carryover._proto import fact_pb2 as _fact_pb2
from carryover._proto import manifest_pb2 as _manifest_pb2
from carryover._proto import rules_pb2 as _rules_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class AddFactRequest(_message.Message):
    __slots__ = ("user", "space", "text", "key", "importance", "kind", "subject", "data", "source", "time", "remember", "request_id", "manifest", "conversation", "tags")
    USER_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    IMPORTANCE_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    REMEMBER_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    MANIFEST_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    TAGS_FIELD_NUMBER: _ClassVar[int]
    user: str
    space: str
    text: str
    key: str
    importance: float
    kind: _fact_pb2.Kind
    subject: str
    data: str
    source: _fact_pb2.Source
    time: str
    remember: bool
    request_id: str
    manifest: _manifest_pb2.Manifest
    conversation: str
    tags: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, user: _Optional[str] = ..., space: _Optional[str] = ..., text: _Optional[str] = ..., key: _Optional[str] = ..., importance: _Optional[float] = ..., kind: _Optional[_Union[_fact_pb2.Kind, str]] = ..., subject: _Optional[str] = ..., data: _Optional[str] = ..., source: _Optional[_Union[_fact_pb2.Source, str]] = ..., time: _Optional[str] = ..., remember: bool = ..., request_id: _Optional[str] = ..., manifest: _Optional[_Union[_manifest_pb2.Manifest, _Mapping]] = ..., conversation: _Optional[str] = ..., tags: _Optional[_Iterable[str]] = ...) -> None: ...

class AddFactResponse(_message.Message):
    __slots__ = ("fact", "decision")
    FACT_FIELD_NUMBER: _ClassVar[int]
    DECISION_FIELD_NUMBER: _ClassVar[int]
    fact: _fact_pb2.Fact
    decision: _decision_pb2.Decision
    def __init__(self, fact: _Optional[_Union[_fact_pb2.Fact, _Mapping]] = ..., decision: _Optional[_Union[_decision_pb2.Decision, _Mapping]] = ...) -> None: ...

class GetFactRequest(_message.Message):
    __slots__ = ("user", "space", "id")
    USER_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    user: str
    space: str
    id: str
    def __init__(self, user: _Optional[str] = ..., space: _Optional[str] = ..., id: _Optional[str] = ...) -> None: ...

class GetFactResponse(_message.Message):
    __slots__ = ("fact",)
    FACT_FIELD_NUMBER: _ClassVar[int]
    fact: _fact_pb2.Fact
    def __init__(self, fact: _Optional[_Union[_fact_pb2.Fact, _Mapping]] = ...) -> None: ...

class ListFactsRequest(_message.Message):
    __slots__ = ("user", "space", "statuses", "kind", "conflicting", "valid_at", "believed_at", "page_size", "page_token", "query", "newest_first")
    USER_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    STATUSES_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    CONFLICTING_FIELD_NUMBER: _ClassVar[int]
    VALID_AT_FIELD_NUMBER: _ClassVar[int]
    BELIEVED_AT_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    NEWEST_FIRST_FIELD_NUMBER: _ClassVar[int]
    user: str
    space: str
    statuses: _containers.RepeatedScalarFieldContainer[_fact_pb2.FactStatus]
    kind: _fact_pb2.Kind
    conflicting: bool
    valid_at: _timestamp_pb2.Timestamp
    believed_at: _timestamp_pb2.Timestamp
    page_size: int
    page_token: str
    query: str
    newest_first: bool
    def __init__(self, user: _Optional[str] = ..., space: _Optional[str] = ..., statuses: _Optional[_Iterable[_Union[_fact_pb2.FactStatus, str]]] = ..., kind: _Optional[_Union[_fact_pb2.Kind, str]] = ..., conflicting: bool = ..., valid_at: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., believed_at: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ..., query: _Optional[str] = ..., newest_first: bool = ...) -> None: ...

class ListFactsResponse(_message.Message):
    __slots__ = ("facts", "next_page_token")
    FACTS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    facts: _containers.RepeatedCompositeFieldContainer[_fact_pb2.Fact]
    next_page_token: str
    def __init__(self, facts: _Optional[_Iterable[_Union[_fact_pb2.Fact, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class GetFactHistoryRequest(_message.Message):
    __slots__ = ("user", "space", "id")
    USER_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    user: str
    space: str
    id: str
    def __init__(self, user: _Optional[str] = ..., space: _Optional[str] = ..., id: _Optional[str] = ...) -> None: ...

class Period(_message.Message):
    __slots__ = ("fact_id", "valid_from", "valid_to", "status")
    FACT_ID_FIELD_NUMBER: _ClassVar[int]
    VALID_FROM_FIELD_NUMBER: _ClassVar[int]
    VALID_TO_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    fact_id: str
    valid_from: _timestamp_pb2.Timestamp
    valid_to: _timestamp_pb2.Timestamp
    status: _fact_pb2.FactStatus
    def __init__(self, fact_id: _Optional[str] = ..., valid_from: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., valid_to: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., status: _Optional[_Union[_fact_pb2.FactStatus, str]] = ...) -> None: ...

class GetFactHistoryResponse(_message.Message):
    __slots__ = ("versions", "periods", "decisions")
    VERSIONS_FIELD_NUMBER: _ClassVar[int]
    PERIODS_FIELD_NUMBER: _ClassVar[int]
    DECISIONS_FIELD_NUMBER: _ClassVar[int]
    versions: _containers.RepeatedCompositeFieldContainer[_fact_pb2.Fact]
    periods: _containers.RepeatedCompositeFieldContainer[Period]
    decisions: _containers.RepeatedCompositeFieldContainer[_decision_pb2.Decision]
    def __init__(self, versions: _Optional[_Iterable[_Union[_fact_pb2.Fact, _Mapping]]] = ..., periods: _Optional[_Iterable[_Union[Period, _Mapping]]] = ..., decisions: _Optional[_Iterable[_Union[_decision_pb2.Decision, _Mapping]]] = ...) -> None: ...

class SupersedeFactRequest(_message.Message):
    __slots__ = ("user", "space", "id", "reason", "request_id", "text", "importance", "data", "source", "remember")
    USER_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    IMPORTANCE_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    REMEMBER_FIELD_NUMBER: _ClassVar[int]
    user: str
    space: str
    id: str
    reason: str
    request_id: str
    text: str
    importance: float
    data: str
    source: _fact_pb2.Source
    remember: bool
    def __init__(self, user: _Optional[str] = ..., space: _Optional[str] = ..., id: _Optional[str] = ..., reason: _Optional[str] = ..., request_id: _Optional[str] = ..., text: _Optional[str] = ..., importance: _Optional[float] = ..., data: _Optional[str] = ..., source: _Optional[_Union[_fact_pb2.Source, str]] = ..., remember: bool = ...) -> None: ...

class SupersedeFactResponse(_message.Message):
    __slots__ = ("fact", "decision")
    FACT_FIELD_NUMBER: _ClassVar[int]
    DECISION_FIELD_NUMBER: _ClassVar[int]
    fact: _fact_pb2.Fact
    decision: _decision_pb2.Decision
    def __init__(self, fact: _Optional[_Union[_fact_pb2.Fact, _Mapping]] = ..., decision: _Optional[_Union[_decision_pb2.Decision, _Mapping]] = ...) -> None: ...

class RetractFactRequest(_message.Message):
    __slots__ = ("user", "space", "id", "reason", "request_id", "source")
    USER_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    user: str
    space: str
    id: str
    reason: str
    request_id: str
    source: _fact_pb2.Source
    def __init__(self, user: _Optional[str] = ..., space: _Optional[str] = ..., id: _Optional[str] = ..., reason: _Optional[str] = ..., request_id: _Optional[str] = ..., source: _Optional[_Union[_fact_pb2.Source, str]] = ...) -> None: ...

class RetractFactResponse(_message.Message):
    __slots__ = ("fact", "decision")
    FACT_FIELD_NUMBER: _ClassVar[int]
    DECISION_FIELD_NUMBER: _ClassVar[int]
    fact: _fact_pb2.Fact
    decision: _decision_pb2.Decision
    def __init__(self, fact: _Optional[_Union[_fact_pb2.Fact, _Mapping]] = ..., decision: _Optional[_Union[_decision_pb2.Decision, _Mapping]] = ...) -> None: ...

class RestoreFactRequest(_message.Message):
    __slots__ = ("user", "space", "id", "reason", "request_id")
    USER_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    user: str
    space: str
    id: str
    reason: str
    request_id: str
    def __init__(self, user: _Optional[str] = ..., space: _Optional[str] = ..., id: _Optional[str] = ..., reason: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class RestoreFactResponse(_message.Message):
    __slots__ = ("fact", "decision")
    FACT_FIELD_NUMBER: _ClassVar[int]
    DECISION_FIELD_NUMBER: _ClassVar[int]
    fact: _fact_pb2.Fact
    decision: _decision_pb2.Decision
    def __init__(self, fact: _Optional[_Union[_fact_pb2.Fact, _Mapping]] = ..., decision: _Optional[_Union[_decision_pb2.Decision, _Mapping]] = ...) -> None: ...

class ConfirmFactRequest(_message.Message):
    __slots__ = ("user", "space", "id", "reason", "request_id", "source")
    USER_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    user: str
    space: str
    id: str
    reason: str
    request_id: str
    source: _fact_pb2.Source
    def __init__(self, user: _Optional[str] = ..., space: _Optional[str] = ..., id: _Optional[str] = ..., reason: _Optional[str] = ..., request_id: _Optional[str] = ..., source: _Optional[_Union[_fact_pb2.Source, str]] = ...) -> None: ...

class ConfirmFactResponse(_message.Message):
    __slots__ = ("fact", "decision")
    FACT_FIELD_NUMBER: _ClassVar[int]
    DECISION_FIELD_NUMBER: _ClassVar[int]
    fact: _fact_pb2.Fact
    decision: _decision_pb2.Decision
    def __init__(self, fact: _Optional[_Union[_fact_pb2.Fact, _Mapping]] = ..., decision: _Optional[_Union[_decision_pb2.Decision, _Mapping]] = ...) -> None: ...

class PinFactRequest(_message.Message):
    __slots__ = ("user", "space", "id", "reason", "request_id", "unpin")
    USER_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    UNPIN_FIELD_NUMBER: _ClassVar[int]
    user: str
    space: str
    id: str
    reason: str
    request_id: str
    unpin: bool
    def __init__(self, user: _Optional[str] = ..., space: _Optional[str] = ..., id: _Optional[str] = ..., reason: _Optional[str] = ..., request_id: _Optional[str] = ..., unpin: bool = ...) -> None: ...

class PinFactResponse(_message.Message):
    __slots__ = ("fact", "decision")
    FACT_FIELD_NUMBER: _ClassVar[int]
    DECISION_FIELD_NUMBER: _ClassVar[int]
    fact: _fact_pb2.Fact
    decision: _decision_pb2.Decision
    def __init__(self, fact: _Optional[_Union[_fact_pb2.Fact, _Mapping]] = ..., decision: _Optional[_Union[_decision_pb2.Decision, _Mapping]] = ...) -> None: ...

class ApproveFactRequest(_message.Message):
    __slots__ = ("user", "space", "id", "reason", "request_id")
    USER_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    user: str
    space: str
    id: str
    reason: str
    request_id: str
    def __init__(self, user: _Optional[str] = ..., space: _Optional[str] = ..., id: _Optional[str] = ..., reason: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class ApproveFactResponse(_message.Message):
    __slots__ = ("fact", "decision")
    FACT_FIELD_NUMBER: _ClassVar[int]
    DECISION_FIELD_NUMBER: _ClassVar[int]
    fact: _fact_pb2.Fact
    decision: _decision_pb2.Decision
    def __init__(self, fact: _Optional[_Union[_fact_pb2.Fact, _Mapping]] = ..., decision: _Optional[_Union[_decision_pb2.Decision, _Mapping]] = ...) -> None: ...

class RejectFactRequest(_message.Message):
    __slots__ = ("user", "space", "id", "reason", "request_id")
    USER_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    user: str
    space: str
    id: str
    reason: str
    request_id: str
    def __init__(self, user: _Optional[str] = ..., space: _Optional[str] = ..., id: _Optional[str] = ..., reason: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class RejectFactResponse(_message.Message):
    __slots__ = ("fact", "decision")
    FACT_FIELD_NUMBER: _ClassVar[int]
    DECISION_FIELD_NUMBER: _ClassVar[int]
    fact: _fact_pb2.Fact
    decision: _decision_pb2.Decision
    def __init__(self, fact: _Optional[_Union[_fact_pb2.Fact, _Mapping]] = ..., decision: _Optional[_Union[_decision_pb2.Decision, _Mapping]] = ...) -> None: ...

class ForgetFactRequest(_message.Message):
    __slots__ = ("user", "space", "id", "request_id", "dry_run", "wait")
    USER_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    DRY_RUN_FIELD_NUMBER: _ClassVar[int]
    WAIT_FIELD_NUMBER: _ClassVar[int]
    user: str
    space: str
    id: str
    request_id: str
    dry_run: bool
    wait: bool
    def __init__(self, user: _Optional[str] = ..., space: _Optional[str] = ..., id: _Optional[str] = ..., request_id: _Optional[str] = ..., dry_run: bool = ..., wait: bool = ...) -> None: ...

class ForgetFactResponse(_message.Message):
    __slots__ = ("receipt",)
    RECEIPT_FIELD_NUMBER: _ClassVar[int]
    receipt: _erasure_pb2.Receipt
    def __init__(self, receipt: _Optional[_Union[_erasure_pb2.Receipt, _Mapping]] = ...) -> None: ...

class ListDecisionsRequest(_message.Message):
    __slots__ = ("user", "space", "outcome", "conversation", "fact_id", "page_size", "page_token", "after_seq", "before_seq")
    USER_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    FACT_ID_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    AFTER_SEQ_FIELD_NUMBER: _ClassVar[int]
    BEFORE_SEQ_FIELD_NUMBER: _ClassVar[int]
    user: str
    space: str
    outcome: _decision_pb2.Outcome
    conversation: str
    fact_id: str
    page_size: int
    page_token: str
    after_seq: int
    before_seq: int
    def __init__(self, user: _Optional[str] = ..., space: _Optional[str] = ..., outcome: _Optional[_Union[_decision_pb2.Outcome, str]] = ..., conversation: _Optional[str] = ..., fact_id: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ..., after_seq: _Optional[int] = ..., before_seq: _Optional[int] = ...) -> None: ...

class ListDecisionsResponse(_message.Message):
    __slots__ = ("decisions", "next_page_token")
    DECISIONS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    decisions: _containers.RepeatedCompositeFieldContainer[_decision_pb2.Decision]
    next_page_token: str
    def __init__(self, decisions: _Optional[_Iterable[_Union[_decision_pb2.Decision, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class TryPolicyRequest(_message.Message):
    __slots__ = ("user", "space", "text", "role", "speaker", "time", "direct", "policy")
    USER_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    SPEAKER_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    DIRECT_FIELD_NUMBER: _ClassVar[int]
    POLICY_FIELD_NUMBER: _ClassVar[int]
    user: str
    space: str
    text: str
    role: str
    speaker: str
    time: str
    direct: bool
    policy: str
    def __init__(self, user: _Optional[str] = ..., space: _Optional[str] = ..., text: _Optional[str] = ..., role: _Optional[str] = ..., speaker: _Optional[str] = ..., time: _Optional[str] = ..., direct: bool = ..., policy: _Optional[str] = ...) -> None: ...

class Judgement(_message.Message):
    __slots__ = ("decision", "fact")
    DECISION_FIELD_NUMBER: _ClassVar[int]
    FACT_FIELD_NUMBER: _ClassVar[int]
    decision: _decision_pb2.Decision
    fact: _fact_pb2.Fact
    def __init__(self, decision: _Optional[_Union[_decision_pb2.Decision, _Mapping]] = ..., fact: _Optional[_Union[_fact_pb2.Fact, _Mapping]] = ...) -> None: ...

class TryPolicyResponse(_message.Message):
    __slots__ = ("redacted_text", "judgements")
    REDACTED_TEXT_FIELD_NUMBER: _ClassVar[int]
    JUDGEMENTS_FIELD_NUMBER: _ClassVar[int]
    redacted_text: str
    judgements: _containers.RepeatedCompositeFieldContainer[Judgement]
    def __init__(self, redacted_text: _Optional[str] = ..., judgements: _Optional[_Iterable[_Union[Judgement, _Mapping]]] = ...) -> None: ...
