from carryover._proto import decision_pb2 as _decision_pb2
from carryover._proto import history_pb2 as _history_pb2
from carryover._proto import manifest_pb2 as _manifest_pb2
from carryover._proto import rules_pb2 as _rules_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Event(_message.Message):
    __slots__ = ("id", "seq", "role", "speaker", "text", "time", "importance", "call_ids", "payload", "payload_format", "receive_time", "reasoning", "tags", "metadata")
    ID_FIELD_NUMBER: _ClassVar[int]
    SEQ_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    SPEAKER_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    IMPORTANCE_FIELD_NUMBER: _ClassVar[int]
    CALL_IDS_FIELD_NUMBER: _ClassVar[int]
    PAYLOAD_FIELD_NUMBER: _ClassVar[int]
    PAYLOAD_FORMAT_FIELD_NUMBER: _ClassVar[int]
    RECEIVE_TIME_FIELD_NUMBER: _ClassVar[int]
    REASONING_FIELD_NUMBER: _ClassVar[int]
    TAGS_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    id: str
    seq: int
    role: str
    speaker: str
    text: str
    time: str
    importance: float
    call_ids: _containers.RepeatedScalarFieldContainer[str]
    payload: bytes
    payload_format: str
    receive_time: _timestamp_pb2.Timestamp
    reasoning: bool
    tags: _containers.RepeatedScalarFieldContainer[str]
    metadata: str
    def __init__(self, id: _Optional[str] = ..., seq: _Optional[int] = ..., role: _Optional[str] = ..., speaker: _Optional[str] = ..., text: _Optional[str] = ..., time: _Optional[str] = ..., importance: _Optional[float] = ..., call_ids: _Optional[_Iterable[str]] = ..., payload: _Optional[bytes] = ..., payload_format: _Optional[str] = ..., receive_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., reasoning: bool = ..., tags: _Optional[_Iterable[str]] = ..., metadata: _Optional[str] = ...) -> None: ...

class AppendEventsRequest(_message.Message):
    __slots__ = ("user", "conversation", "events", "request_id", "wait", "expected_seq", "history_owner", "agent", "join_keys", "handle", "imported", "generation")
    USER_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    WAIT_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_SEQ_FIELD_NUMBER: _ClassVar[int]
    HISTORY_OWNER_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    JOIN_KEYS_FIELD_NUMBER: _ClassVar[int]
    HANDLE_FIELD_NUMBER: _ClassVar[int]
    IMPORTED_FIELD_NUMBER: _ClassVar[int]
    GENERATION_FIELD_NUMBER: _ClassVar[int]
    user: str
    conversation: str
    events: _containers.RepeatedCompositeFieldContainer[Event]
    request_id: str
    wait: bool
    expected_seq: int
    history_owner: _history_pb2.HistoryOwner
    agent: str
    join_keys: _history_pb2.JoinKeys
    handle: _history_pb2.ProviderHandle
    imported: Imported
    generation: int
    def __init__(self, user: _Optional[str] = ..., conversation: _Optional[str] = ..., events: _Optional[_Iterable[_Union[Event, _Mapping]]] = ..., request_id: _Optional[str] = ..., wait: bool = ..., expected_seq: _Optional[int] = ..., history_owner: _Optional[_Union[_history_pb2.HistoryOwner, str]] = ..., agent: _Optional[str] = ..., join_keys: _Optional[_Union[_history_pb2.JoinKeys, _Mapping]] = ..., handle: _Optional[_Union[_history_pb2.ProviderHandle, _Mapping]] = ..., imported: _Optional[_Union[Imported, _Mapping]] = ..., generation: _Optional[int] = ...) -> None: ...

class Imported(_message.Message):
    __slots__ = ("file", "title", "standalone", "hash_chained", "dry_run")
    FILE_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    STANDALONE_FIELD_NUMBER: _ClassVar[int]
    HASH_CHAINED_FIELD_NUMBER: _ClassVar[int]
    DRY_RUN_FIELD_NUMBER: _ClassVar[int]
    file: str
    title: str
    standalone: bool
    hash_chained: bool
    dry_run: bool
    def __init__(self, file: _Optional[str] = ..., title: _Optional[str] = ..., standalone: bool = ..., hash_chained: bool = ..., dry_run: bool = ...) -> None: ...

class AppendEventsResponse(_message.Message):
    __slots__ = ("digested", "appended", "last_seq", "erased", "imported")
    DIGESTED_FIELD_NUMBER: _ClassVar[int]
    APPENDED_FIELD_NUMBER: _ClassVar[int]
    LAST_SEQ_FIELD_NUMBER: _ClassVar[int]
    ERASED_FIELD_NUMBER: _ClassVar[int]
    IMPORTED_FIELD_NUMBER: _ClassVar[int]
    digested: bool
    appended: int
    last_seq: int
    erased: bool
    imported: ImportedPlacement
    def __init__(self, digested: bool = ..., appended: _Optional[int] = ..., last_seq: _Optional[int] = ..., erased: bool = ..., imported: _Optional[_Union[ImportedPlacement, _Mapping]] = ...) -> None: ...

class ImportedPlacement(_message.Message):
    __slots__ = ("conversation", "existing_indexes", "renamed_ids")
    class RenamedIdsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    EXISTING_INDEXES_FIELD_NUMBER: _ClassVar[int]
    RENAMED_IDS_FIELD_NUMBER: _ClassVar[int]
    conversation: str
    existing_indexes: _containers.RepeatedScalarFieldContainer[int]
    renamed_ids: _containers.ScalarMap[str, str]
    def __init__(self, conversation: _Optional[str] = ..., existing_indexes: _Optional[_Iterable[int]] = ..., renamed_ids: _Optional[_Mapping[str, str]] = ...) -> None: ...

class ListEventsRequest(_message.Message):
    __slots__ = ("user", "conversation", "page_size", "page_token", "range")
    USER_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    RANGE_FIELD_NUMBER: _ClassVar[int]
    user: str
    conversation: str
    page_size: int
    page_token: str
    range: EventRange
    def __init__(self, user: _Optional[str] = ..., conversation: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ..., range: _Optional[_Union[EventRange, _Mapping]] = ...) -> None: ...

class EventRange(_message.Message):
    __slots__ = ("after_seq", "before_seq", "last", "newest_first")
    AFTER_SEQ_FIELD_NUMBER: _ClassVar[int]
    BEFORE_SEQ_FIELD_NUMBER: _ClassVar[int]
    LAST_FIELD_NUMBER: _ClassVar[int]
    NEWEST_FIRST_FIELD_NUMBER: _ClassVar[int]
    after_seq: int
    before_seq: int
    last: int
    newest_first: bool
    def __init__(self, after_seq: _Optional[int] = ..., before_seq: _Optional[int] = ..., last: _Optional[int] = ..., newest_first: bool = ...) -> None: ...

class ListEventsResponse(_message.Message):
    __slots__ = ("events", "next_page_token")
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    events: _containers.RepeatedCompositeFieldContainer[Event]
    next_page_token: str
    def __init__(self, events: _Optional[_Iterable[_Union[Event, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class StreamEventsRequest(_message.Message):
    __slots__ = ("user", "conversation", "range")
    USER_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    RANGE_FIELD_NUMBER: _ClassVar[int]
    user: str
    conversation: str
    range: EventRange
    def __init__(self, user: _Optional[str] = ..., conversation: _Optional[str] = ..., range: _Optional[_Union[EventRange, _Mapping]] = ...) -> None: ...

class StreamEventsResponse(_message.Message):
    __slots__ = ("events",)
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    events: _containers.RepeatedCompositeFieldContainer[Event]
    def __init__(self, events: _Optional[_Iterable[_Union[Event, _Mapping]]] = ...) -> None: ...

class WatchEventsRequest(_message.Message):
    __slots__ = ("user", "conversation", "cursor", "after_seq")
    USER_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    AFTER_SEQ_FIELD_NUMBER: _ClassVar[int]
    user: str
    conversation: str
    cursor: str
    after_seq: int
    def __init__(self, user: _Optional[str] = ..., conversation: _Optional[str] = ..., cursor: _Optional[str] = ..., after_seq: _Optional[int] = ...) -> None: ...

class WatchEventsResponse(_message.Message):
    __slots__ = ("cursor", "event", "cut_from_seq", "closed")
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    EVENT_FIELD_NUMBER: _ClassVar[int]
    CUT_FROM_SEQ_FIELD_NUMBER: _ClassVar[int]
    CLOSED_FIELD_NUMBER: _ClassVar[int]
    cursor: str
    event: Event
    cut_from_seq: int
    closed: bool
    def __init__(self, cursor: _Optional[str] = ..., event: _Optional[_Union[Event, _Mapping]] = ..., cut_from_seq: _Optional[int] = ..., closed: bool = ...) -> None: ...

class ReplaceEventsRequest(_message.Message):
    __slots__ = ("user", "conversation", "from_seq", "last", "events", "expected_seq", "keep_in_memory", "request_id")
    USER_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    FROM_SEQ_FIELD_NUMBER: _ClassVar[int]
    LAST_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_SEQ_FIELD_NUMBER: _ClassVar[int]
    KEEP_IN_MEMORY_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    user: str
    conversation: str
    from_seq: int
    last: int
    events: _containers.RepeatedCompositeFieldContainer[Event]
    expected_seq: int
    keep_in_memory: bool
    request_id: str
    def __init__(self, user: _Optional[str] = ..., conversation: _Optional[str] = ..., from_seq: _Optional[int] = ..., last: _Optional[int] = ..., events: _Optional[_Iterable[_Union[Event, _Mapping]]] = ..., expected_seq: _Optional[int] = ..., keep_in_memory: bool = ..., request_id: _Optional[str] = ...) -> None: ...

class ReplaceEventsResponse(_message.Message):
    __slots__ = ("removed", "last_removed", "appended", "last_seq")
    REMOVED_FIELD_NUMBER: _ClassVar[int]
    LAST_REMOVED_FIELD_NUMBER: _ClassVar[int]
    APPENDED_FIELD_NUMBER: _ClassVar[int]
    LAST_SEQ_FIELD_NUMBER: _ClassVar[int]
    removed: int
    last_removed: Event
    appended: int
    last_seq: int
    def __init__(self, removed: _Optional[int] = ..., last_removed: _Optional[_Union[Event, _Mapping]] = ..., appended: _Optional[int] = ..., last_seq: _Optional[int] = ...) -> None: ...

class Summary(_message.Message):
    __slots__ = ("from_seq", "to_seq", "text", "origin", "actor", "update_time", "manifest")
    FROM_SEQ_FIELD_NUMBER: _ClassVar[int]
    TO_SEQ_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    UPDATE_TIME_FIELD_NUMBER: _ClassVar[int]
    MANIFEST_FIELD_NUMBER: _ClassVar[int]
    from_seq: int
    to_seq: int
    text: str
    origin: _decision_pb2.Origin
    actor: str
    update_time: _timestamp_pb2.Timestamp
    manifest: _manifest_pb2.Manifest
    def __init__(self, from_seq: _Optional[int] = ..., to_seq: _Optional[int] = ..., text: _Optional[str] = ..., origin: _Optional[_Union[_decision_pb2.Origin, str]] = ..., actor: _Optional[str] = ..., update_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., manifest: _Optional[_Union[_manifest_pb2.Manifest, _Mapping]] = ...) -> None: ...

class ListSummariesRequest(_message.Message):
    __slots__ = ("user", "conversation", "page_size", "page_token")
    USER_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    user: str
    conversation: str
    page_size: int
    page_token: str
    def __init__(self, user: _Optional[str] = ..., conversation: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListSummariesResponse(_message.Message):
    __slots__ = ("summaries", "next_page_token")
    SUMMARIES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    summaries: _containers.RepeatedCompositeFieldContainer[Summary]
    next_page_token: str
    def __init__(self, summaries: _Optional[_Iterable[_Union[Summary, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class ReplaceSummaryRequest(_message.Message):
    __slots__ = ("user", "conversation", "from_seq", "text", "reason", "request_id")
    USER_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    FROM_SEQ_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    user: str
    conversation: str
    from_seq: int
    text: str
    reason: str
    request_id: str
    def __init__(self, user: _Optional[str] = ..., conversation: _Optional[str] = ..., from_seq: _Optional[int] = ..., text: _Optional[str] = ..., reason: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class ReplaceSummaryResponse(_message.Message):
    __slots__ = ("summary", "decision")
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    DECISION_FIELD_NUMBER: _ClassVar[int]
    summary: Summary
    decision: _decision_pb2.Decision
    def __init__(self, summary: _Optional[_Union[Summary, _Mapping]] = ..., decision: _Optional[_Union[_decision_pb2.Decision, _Mapping]] = ...) -> None: ...
