from carryover._proto import episodic_pb2 as _episodic_pb2
from carryover._proto import history_pb2 as _history_pb2
from carryover._proto import manifest_pb2 as _manifest_pb2
from carryover._proto import rules_pb2 as _rules_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Conversation(_message.Message):
    __slots__ = ("user", "id", "title", "agent", "history_owner", "keep_copy", "standalone", "handle", "parent", "parent_call_id", "forked_from", "forked_at_seq", "last_seq", "create_time", "active_time", "close_time", "imported_from")
    USER_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    HISTORY_OWNER_FIELD_NUMBER: _ClassVar[int]
    KEEP_COPY_FIELD_NUMBER: _ClassVar[int]
    STANDALONE_FIELD_NUMBER: _ClassVar[int]
    HANDLE_FIELD_NUMBER: _ClassVar[int]
    PARENT_FIELD_NUMBER: _ClassVar[int]
    PARENT_CALL_ID_FIELD_NUMBER: _ClassVar[int]
    FORKED_FROM_FIELD_NUMBER: _ClassVar[int]
    FORKED_AT_SEQ_FIELD_NUMBER: _ClassVar[int]
    LAST_SEQ_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    ACTIVE_TIME_FIELD_NUMBER: _ClassVar[int]
    CLOSE_TIME_FIELD_NUMBER: _ClassVar[int]
    IMPORTED_FROM_FIELD_NUMBER: _ClassVar[int]
    user: str
    id: str
    title: str
    agent: str
    history_owner: _history_pb2.HistoryOwner
    keep_copy: bool
    standalone: bool
    handle: _history_pb2.ProviderHandle
    parent: str
    parent_call_id: str
    forked_from: str
    forked_at_seq: int
    last_seq: int
    create_time: _timestamp_pb2.Timestamp
    active_time: _timestamp_pb2.Timestamp
    close_time: _timestamp_pb2.Timestamp
    imported_from: str
    def __init__(self, user: _Optional[str] = ..., id: _Optional[str] = ..., title: _Optional[str] = ..., agent: _Optional[str] = ..., history_owner: _Optional[_Union[_history_pb2.HistoryOwner, str]] = ..., keep_copy: bool = ..., standalone: bool = ..., handle: _Optional[_Union[_history_pb2.ProviderHandle, _Mapping]] = ..., parent: _Optional[str] = ..., parent_call_id: _Optional[str] = ..., forked_from: _Optional[str] = ..., forked_at_seq: _Optional[int] = ..., last_seq: _Optional[int] = ..., create_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., active_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., close_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., imported_from: _Optional[str] = ...) -> None: ...

class Snapshot(_message.Message):
    __slots__ = ("version", "events", "summary", "summarized_events")
    VERSION_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    SUMMARIZED_EVENTS_FIELD_NUMBER: _ClassVar[int]
    version: int
    events: _containers.RepeatedCompositeFieldContainer[_episodic_pb2.Event]
    summary: str
    summarized_events: int
    def __init__(self, version: _Optional[int] = ..., events: _Optional[_Iterable[_Union[_episodic_pb2.Event, _Mapping]]] = ..., summary: _Optional[str] = ..., summarized_events: _Optional[int] = ...) -> None: ...

class CreateConversationRequest(_message.Message):
    __slots__ = ("user", "conversation", "title", "agent", "history_owner", "keep_copy", "standalone", "handle", "parent", "parent_call_id", "join_keys", "snapshot", "request_id", "learn_from_snapshot")
    USER_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    HISTORY_OWNER_FIELD_NUMBER: _ClassVar[int]
    KEEP_COPY_FIELD_NUMBER: _ClassVar[int]
    STANDALONE_FIELD_NUMBER: _ClassVar[int]
    HANDLE_FIELD_NUMBER: _ClassVar[int]
    PARENT_FIELD_NUMBER: _ClassVar[int]
    PARENT_CALL_ID_FIELD_NUMBER: _ClassVar[int]
    JOIN_KEYS_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    LEARN_FROM_SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    user: str
    conversation: str
    title: str
    agent: str
    history_owner: _history_pb2.HistoryOwner
    keep_copy: bool
    standalone: bool
    handle: _history_pb2.ProviderHandle
    parent: str
    parent_call_id: str
    join_keys: _history_pb2.JoinKeys
    snapshot: Snapshot
    request_id: str
    learn_from_snapshot: bool
    def __init__(self, user: _Optional[str] = ..., conversation: _Optional[str] = ..., title: _Optional[str] = ..., agent: _Optional[str] = ..., history_owner: _Optional[_Union[_history_pb2.HistoryOwner, str]] = ..., keep_copy: bool = ..., standalone: bool = ..., handle: _Optional[_Union[_history_pb2.ProviderHandle, _Mapping]] = ..., parent: _Optional[str] = ..., parent_call_id: _Optional[str] = ..., join_keys: _Optional[_Union[_history_pb2.JoinKeys, _Mapping]] = ..., snapshot: _Optional[_Union[Snapshot, _Mapping]] = ..., request_id: _Optional[str] = ..., learn_from_snapshot: bool = ...) -> None: ...

class CreateConversationResponse(_message.Message):
    __slots__ = ("conversation",)
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    conversation: Conversation
    def __init__(self, conversation: _Optional[_Union[Conversation, _Mapping]] = ...) -> None: ...

class GetConversationRequest(_message.Message):
    __slots__ = ("user", "conversation")
    USER_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    user: str
    conversation: str
    def __init__(self, user: _Optional[str] = ..., conversation: _Optional[str] = ...) -> None: ...

class GetConversationResponse(_message.Message):
    __slots__ = ("conversation",)
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    conversation: Conversation
    def __init__(self, conversation: _Optional[_Union[Conversation, _Mapping]] = ...) -> None: ...

class ListConversationsRequest(_message.Message):
    __slots__ = ("user", "agent", "parent", "open_only", "page_size", "page_token")
    USER_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    PARENT_FIELD_NUMBER: _ClassVar[int]
    OPEN_ONLY_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    user: str
    agent: str
    parent: str
    open_only: bool
    page_size: int
    page_token: str
    def __init__(self, user: _Optional[str] = ..., agent: _Optional[str] = ..., parent: _Optional[str] = ..., open_only: bool = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListConversationsResponse(_message.Message):
    __slots__ = ("conversations", "next_page_token")
    CONVERSATIONS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    conversations: _containers.RepeatedCompositeFieldContainer[Conversation]
    next_page_token: str
    def __init__(self, conversations: _Optional[_Iterable[_Union[Conversation, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class FindConversationsRequest(_message.Message):
    __slots__ = ("join_key", "user", "page_size", "page_token")
    JOIN_KEY_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    join_key: str
    user: str
    page_size: int
    page_token: str
    def __init__(self, join_key: _Optional[str] = ..., user: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class FindConversationsResponse(_message.Message):
    __slots__ = ("conversations", "next_page_token")
    CONVERSATIONS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    conversations: _containers.RepeatedCompositeFieldContainer[Conversation]
    next_page_token: str
    def __init__(self, conversations: _Optional[_Iterable[_Union[Conversation, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class UpdateConversationRequest(_message.Message):
    __slots__ = ("user", "conversation", "title", "handle", "join_keys", "request_id")
    USER_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    HANDLE_FIELD_NUMBER: _ClassVar[int]
    JOIN_KEYS_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    user: str
    conversation: str
    title: str
    handle: _history_pb2.ProviderHandle
    join_keys: _history_pb2.JoinKeys
    request_id: str
    def __init__(self, user: _Optional[str] = ..., conversation: _Optional[str] = ..., title: _Optional[str] = ..., handle: _Optional[_Union[_history_pb2.ProviderHandle, _Mapping]] = ..., join_keys: _Optional[_Union[_history_pb2.JoinKeys, _Mapping]] = ..., request_id: _Optional[str] = ...) -> None: ...

class UpdateConversationResponse(_message.Message):
    __slots__ = ("conversation",)
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    conversation: Conversation
    def __init__(self, conversation: _Optional[_Union[Conversation, _Mapping]] = ...) -> None: ...

class ForkConversationRequest(_message.Message):
    __slots__ = ("user", "conversation", "at_seq", "fork", "title", "request_id")
    USER_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    AT_SEQ_FIELD_NUMBER: _ClassVar[int]
    FORK_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    user: str
    conversation: str
    at_seq: int
    fork: str
    title: str
    request_id: str
    def __init__(self, user: _Optional[str] = ..., conversation: _Optional[str] = ..., at_seq: _Optional[int] = ..., fork: _Optional[str] = ..., title: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class ForkConversationResponse(_message.Message):
    __slots__ = ("conversation",)
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    conversation: Conversation
    def __init__(self, conversation: _Optional[_Union[Conversation, _Mapping]] = ...) -> None: ...

class CloseConversationRequest(_message.Message):
    __slots__ = ("user", "conversation", "request_id")
    USER_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    user: str
    conversation: str
    request_id: str
    def __init__(self, user: _Optional[str] = ..., conversation: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class CloseConversationResponse(_message.Message):
    __slots__ = ("conversation",)
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    conversation: Conversation
    def __init__(self, conversation: _Optional[_Union[Conversation, _Mapping]] = ...) -> None: ...

class Window(_message.Message):
    __slots__ = ("summary", "events", "unanswered_calls", "orphan_results", "tokens", "truncated", "stranded_results")
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    UNANSWERED_CALLS_FIELD_NUMBER: _ClassVar[int]
    ORPHAN_RESULTS_FIELD_NUMBER: _ClassVar[int]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    TRUNCATED_FIELD_NUMBER: _ClassVar[int]
    STRANDED_RESULTS_FIELD_NUMBER: _ClassVar[int]
    summary: str
    events: _containers.RepeatedCompositeFieldContainer[_episodic_pb2.Event]
    unanswered_calls: _containers.RepeatedCompositeFieldContainer[_episodic_pb2.Event]
    orphan_results: _containers.RepeatedCompositeFieldContainer[_episodic_pb2.Event]
    tokens: int
    truncated: bool
    stranded_results: _containers.RepeatedCompositeFieldContainer[_episodic_pb2.Event]
    def __init__(self, summary: _Optional[str] = ..., events: _Optional[_Iterable[_Union[_episodic_pb2.Event, _Mapping]]] = ..., unanswered_calls: _Optional[_Iterable[_Union[_episodic_pb2.Event, _Mapping]]] = ..., orphan_results: _Optional[_Iterable[_Union[_episodic_pb2.Event, _Mapping]]] = ..., tokens: _Optional[int] = ..., truncated: bool = ..., stranded_results: _Optional[_Iterable[_Union[_episodic_pb2.Event, _Mapping]]] = ...) -> None: ...

class GetWindowRequest(_message.Message):
    __slots__ = ("user", "conversation", "token_budget", "max_events")
    USER_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    TOKEN_BUDGET_FIELD_NUMBER: _ClassVar[int]
    MAX_EVENTS_FIELD_NUMBER: _ClassVar[int]
    user: str
    conversation: str
    token_budget: int
    max_events: int
    def __init__(self, user: _Optional[str] = ..., conversation: _Optional[str] = ..., token_budget: _Optional[int] = ..., max_events: _Optional[int] = ...) -> None: ...

class GetWindowResponse(_message.Message):
    __slots__ = ("window",)
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    window: Window
    def __init__(self, window: _Optional[_Union[Window, _Mapping]] = ...) -> None: ...

class CompactConversationRequest(_message.Message):
    __slots__ = ("user", "conversation", "to_seq", "summary", "manifest", "request_id")
    USER_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    TO_SEQ_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    MANIFEST_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    user: str
    conversation: str
    to_seq: int
    summary: str
    manifest: _manifest_pb2.Manifest
    request_id: str
    def __init__(self, user: _Optional[str] = ..., conversation: _Optional[str] = ..., to_seq: _Optional[int] = ..., summary: _Optional[str] = ..., manifest: _Optional[_Union[_manifest_pb2.Manifest, _Mapping]] = ..., request_id: _Optional[str] = ...) -> None: ...

class CompactConversationResponse(_message.Message):
    __slots__ = ("summary",)
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    summary: _episodic_pb2.Summary
    def __init__(self, summary: _Optional[_Union[_episodic_pb2.Summary, _Mapping]] = ...) -> None: ...

class GetSnapshotRequest(_message.Message):
    __slots__ = ("user", "conversation")
    USER_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    user: str
    conversation: str
    def __init__(self, user: _Optional[str] = ..., conversation: _Optional[str] = ...) -> None: ...

class GetSnapshotResponse(_message.Message):
    __slots__ = ("snapshot",)
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    snapshot: Snapshot
    def __init__(self, snapshot: _Optional[_Union[Snapshot, _Mapping]] = ...) -> None: ...
