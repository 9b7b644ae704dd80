from carryover._proto import decision_pb2 as _decision_pb2
from carryover._proto import fact_pb2 as _fact_pb2
from carryover._proto import rules_pb2 as _rules_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ReviewKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    REVIEW_KIND_UNSPECIFIED: _ClassVar[ReviewKind]
    REVIEW_KIND_HELD: _ClassVar[ReviewKind]
    REVIEW_KIND_CONFLICT: _ClassVar[ReviewKind]
    REVIEW_KIND_UNCONFIRMED: _ClassVar[ReviewKind]
REVIEW_KIND_UNSPECIFIED: ReviewKind
REVIEW_KIND_HELD: ReviewKind
REVIEW_KIND_CONFLICT: ReviewKind
REVIEW_KIND_UNCONFIRMED: ReviewKind

class Scope(_message.Message):
    __slots__ = ("user", "space", "current_facts", "held_facts", "conversations", "active_time")
    USER_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    CURRENT_FACTS_FIELD_NUMBER: _ClassVar[int]
    HELD_FACTS_FIELD_NUMBER: _ClassVar[int]
    CONVERSATIONS_FIELD_NUMBER: _ClassVar[int]
    ACTIVE_TIME_FIELD_NUMBER: _ClassVar[int]
    user: str
    space: str
    current_facts: int
    held_facts: int
    conversations: int
    active_time: _timestamp_pb2.Timestamp
    def __init__(self, user: _Optional[str] = ..., space: _Optional[str] = ..., current_facts: _Optional[int] = ..., held_facts: _Optional[int] = ..., conversations: _Optional[int] = ..., active_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class ListScopesRequest(_message.Message):
    __slots__ = ("shared", "query", "page_size", "page_token")
    SHARED_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    shared: bool
    query: str
    page_size: int
    page_token: str
    def __init__(self, shared: bool = ..., query: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListScopesResponse(_message.Message):
    __slots__ = ("scopes", "next_page_token")
    SCOPES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    scopes: _containers.RepeatedCompositeFieldContainer[Scope]
    next_page_token: str
    def __init__(self, scopes: _Optional[_Iterable[_Union[Scope, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class Review(_message.Message):
    __slots__ = ("user", "space", "fact", "rivals", "decision")
    USER_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    FACT_FIELD_NUMBER: _ClassVar[int]
    RIVALS_FIELD_NUMBER: _ClassVar[int]
    DECISION_FIELD_NUMBER: _ClassVar[int]
    user: str
    space: str
    fact: _fact_pb2.Fact
    rivals: _containers.RepeatedCompositeFieldContainer[_fact_pb2.Fact]
    decision: _decision_pb2.Decision
    def __init__(self, user: _Optional[str] = ..., space: _Optional[str] = ..., fact: _Optional[_Union[_fact_pb2.Fact, _Mapping]] = ..., rivals: _Optional[_Iterable[_Union[_fact_pb2.Fact, _Mapping]]] = ..., decision: _Optional[_Union[_decision_pb2.Decision, _Mapping]] = ...) -> None: ...

class ListReviewsRequest(_message.Message):
    __slots__ = ("kind", "page_size", "page_token")
    KIND_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    kind: ReviewKind
    page_size: int
    page_token: str
    def __init__(self, kind: _Optional[_Union[ReviewKind, str]] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListReviewsResponse(_message.Message):
    __slots__ = ("reviews", "next_page_token", "held", "conflicts", "unconfirmed")
    REVIEWS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    HELD_FIELD_NUMBER: _ClassVar[int]
    CONFLICTS_FIELD_NUMBER: _ClassVar[int]
    UNCONFIRMED_FIELD_NUMBER: _ClassVar[int]
    reviews: _containers.RepeatedCompositeFieldContainer[Review]
    next_page_token: str
    held: int
    conflicts: int
    unconfirmed: int
    def __init__(self, reviews: _Optional[_Iterable[_Union[Review, _Mapping]]] = ..., next_page_token: _Optional[str] = ..., held: _Optional[int] = ..., conflicts: _Optional[int] = ..., unconfirmed: _Optional[int] = ...) -> None: ...

class CountDecisionsRequest(_message.Message):
    __slots__ = ("days",)
    DAYS_FIELD_NUMBER: _ClassVar[int]
    days: int
    def __init__(self, days: _Optional[int] = ...) -> None: ...

class DecisionCount(_message.Message):
    __slots__ = ("day", "outcome", "count")
    DAY_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    day: _timestamp_pb2.Timestamp
    outcome: _decision_pb2.Outcome
    count: int
    def __init__(self, day: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., outcome: _Optional[_Union[_decision_pb2.Outcome, str]] = ..., count: _Optional[int] = ...) -> None: ...

class CountDecisionsResponse(_message.Message):
    __slots__ = ("counts",)
    COUNTS_FIELD_NUMBER: _ClassVar[int]
    counts: _containers.RepeatedCompositeFieldContainer[DecisionCount]
    def __init__(self, counts: _Optional[_Iterable[_Union[DecisionCount, _Mapping]]] = ...) -> None: ...
