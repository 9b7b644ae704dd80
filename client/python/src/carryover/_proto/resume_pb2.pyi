from carryover._proto import approval_pb2 as _approval_pb2
from carryover._proto import conversation_pb2 as _conversation_pb2
from carryover._proto import fact_pb2 as _fact_pb2
from carryover._proto import history_pb2 as _history_pb2
from carryover._proto import recall_pb2 as _recall_pb2
from carryover._proto import rules_pb2 as _rules_pb2
from carryover._proto import task_pb2 as _task_pb2
from carryover._proto import working_pb2 as _working_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class EntryKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ENTRY_KIND_UNSPECIFIED: _ClassVar[EntryKind]
    ENTRY_KIND_HISTORY: _ClassVar[EntryKind]
    ENTRY_KIND_SUMMARY: _ClassVar[EntryKind]
    ENTRY_KIND_HANDLE: _ClassVar[EntryKind]
    ENTRY_KIND_TOOL_CALL: _ClassVar[EntryKind]
    ENTRY_KIND_TOOL_RESULT: _ClassVar[EntryKind]
    ENTRY_KIND_TASK: _ClassVar[EntryKind]
    ENTRY_KIND_STATE: _ClassVar[EntryKind]
    ENTRY_KIND_APPROVAL: _ClassVar[EntryKind]
    ENTRY_KIND_EFFECT: _ClassVar[EntryKind]
    ENTRY_KIND_FACT: _ClassVar[EntryKind]
    ENTRY_KIND_TURN: _ClassVar[EntryKind]
ENTRY_KIND_UNSPECIFIED: EntryKind
ENTRY_KIND_HISTORY: EntryKind
ENTRY_KIND_SUMMARY: EntryKind
ENTRY_KIND_HANDLE: EntryKind
ENTRY_KIND_TOOL_CALL: EntryKind
ENTRY_KIND_TOOL_RESULT: EntryKind
ENTRY_KIND_TASK: EntryKind
ENTRY_KIND_STATE: EntryKind
ENTRY_KIND_APPROVAL: EntryKind
ENTRY_KIND_EFFECT: EntryKind
ENTRY_KIND_FACT: EntryKind
ENTRY_KIND_TURN: EntryKind

class CurrentFact(_message.Message):
    __slots__ = ("key", "text", "subject")
    KEY_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    key: str
    text: str
    subject: str
    def __init__(self, key: _Optional[str] = ..., text: _Optional[str] = ..., subject: _Optional[str] = ...) -> None: ...

class OpenConversationRequest(_message.Message):
    __slots__ = ("user", "conversation", "latest", "agent", "query", "token_budget", "profile", "spaces", "current_facts", "authority", "join_keys", "history_as_events", "include_sensitive", "snapshot", "history_owner")
    USER_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    LATEST_FIELD_NUMBER: _ClassVar[int]
    AGENT_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    TOKEN_BUDGET_FIELD_NUMBER: _ClassVar[int]
    PROFILE_FIELD_NUMBER: _ClassVar[int]
    SPACES_FIELD_NUMBER: _ClassVar[int]
    CURRENT_FACTS_FIELD_NUMBER: _ClassVar[int]
    AUTHORITY_FIELD_NUMBER: _ClassVar[int]
    JOIN_KEYS_FIELD_NUMBER: _ClassVar[int]
    HISTORY_AS_EVENTS_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_SENSITIVE_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    HISTORY_OWNER_FIELD_NUMBER: _ClassVar[int]
    user: str
    conversation: str
    latest: bool
    agent: str
    query: str
    token_budget: int
    profile: bool
    spaces: _containers.RepeatedScalarFieldContainer[str]
    current_facts: _containers.RepeatedCompositeFieldContainer[CurrentFact]
    authority: _approval_pb2.Authority
    join_keys: _history_pb2.JoinKeys
    history_as_events: bool
    include_sensitive: bool
    snapshot: _conversation_pb2.Snapshot
    history_owner: _history_pb2.HistoryOwner
    def __init__(self, user: _Optional[str] = ..., conversation: _Optional[str] = ..., latest: bool = ..., agent: _Optional[str] = ..., query: _Optional[str] = ..., token_budget: _Optional[int] = ..., profile: bool = ..., spaces: _Optional[_Iterable[str]] = ..., current_facts: _Optional[_Iterable[_Union[CurrentFact, _Mapping]]] = ..., authority: _Optional[_Union[_approval_pb2.Authority, _Mapping]] = ..., join_keys: _Optional[_Union[_history_pb2.JoinKeys, _Mapping]] = ..., history_as_events: bool = ..., include_sensitive: bool = ..., snapshot: _Optional[_Union[_conversation_pb2.Snapshot, _Mapping]] = ..., history_owner: _Optional[_Union[_history_pb2.HistoryOwner, str]] = ...) -> None: ...

class OpenConversationResponse(_message.Message):
    __slots__ = ("context", "manifest", "conversation", "tokens", "window", "handle", "task", "state", "profile", "recalled", "approvals", "other_tasks")
    CONTEXT_FIELD_NUMBER: _ClassVar[int]
    MANIFEST_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    HANDLE_FIELD_NUMBER: _ClassVar[int]
    TASK_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    PROFILE_FIELD_NUMBER: _ClassVar[int]
    RECALLED_FIELD_NUMBER: _ClassVar[int]
    APPROVALS_FIELD_NUMBER: _ClassVar[int]
    OTHER_TASKS_FIELD_NUMBER: _ClassVar[int]
    context: str
    manifest: OpenManifest
    conversation: _conversation_pb2.Conversation
    tokens: int
    window: _conversation_pb2.Window
    handle: _history_pb2.ProviderHandle
    task: _task_pb2.Task
    state: _containers.RepeatedCompositeFieldContainer[_working_pb2.StateEntry]
    profile: _containers.RepeatedCompositeFieldContainer[_recall_pb2.RecallItem]
    recalled: _containers.RepeatedCompositeFieldContainer[_recall_pb2.RecallItem]
    approvals: _containers.RepeatedCompositeFieldContainer[_approval_pb2.Approval]
    other_tasks: _containers.RepeatedCompositeFieldContainer[_task_pb2.Task]
    def __init__(self, context: _Optional[str] = ..., manifest: _Optional[_Union[OpenManifest, _Mapping]] = ..., conversation: _Optional[_Union[_conversation_pb2.Conversation, _Mapping]] = ..., tokens: _Optional[int] = ..., window: _Optional[_Union[_conversation_pb2.Window, _Mapping]] = ..., handle: _Optional[_Union[_history_pb2.ProviderHandle, _Mapping]] = ..., task: _Optional[_Union[_task_pb2.Task, _Mapping]] = ..., state: _Optional[_Iterable[_Union[_working_pb2.StateEntry, _Mapping]]] = ..., profile: _Optional[_Iterable[_Union[_recall_pb2.RecallItem, _Mapping]]] = ..., recalled: _Optional[_Iterable[_Union[_recall_pb2.RecallItem, _Mapping]]] = ..., approvals: _Optional[_Iterable[_Union[_approval_pb2.Approval, _Mapping]]] = ..., other_tasks: _Optional[_Iterable[_Union[_task_pb2.Task, _Mapping]]] = ...) -> None: ...

class OpenManifest(_message.Message):
    __slots__ = ("replayed", "refresh", "withheld", "changed_facts")
    REPLAYED_FIELD_NUMBER: _ClassVar[int]
    REFRESH_FIELD_NUMBER: _ClassVar[int]
    WITHHELD_FIELD_NUMBER: _ClassVar[int]
    CHANGED_FACTS_FIELD_NUMBER: _ClassVar[int]
    replayed: _containers.RepeatedCompositeFieldContainer[ManifestEntry]
    refresh: _containers.RepeatedCompositeFieldContainer[ManifestEntry]
    withheld: _containers.RepeatedCompositeFieldContainer[ManifestEntry]
    changed_facts: _containers.RepeatedCompositeFieldContainer[FactChange]
    def __init__(self, replayed: _Optional[_Iterable[_Union[ManifestEntry, _Mapping]]] = ..., refresh: _Optional[_Iterable[_Union[ManifestEntry, _Mapping]]] = ..., withheld: _Optional[_Iterable[_Union[ManifestEntry, _Mapping]]] = ..., changed_facts: _Optional[_Iterable[_Union[FactChange, _Mapping]]] = ...) -> None: ...

class ManifestEntry(_message.Message):
    __slots__ = ("kind", "id", "reason", "owner")
    KIND_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    OWNER_FIELD_NUMBER: _ClassVar[int]
    kind: EntryKind
    id: str
    reason: str
    owner: str
    def __init__(self, kind: _Optional[_Union[EntryKind, str]] = ..., id: _Optional[str] = ..., reason: _Optional[str] = ..., owner: _Optional[str] = ...) -> None: ...

class FactChange(_message.Message):
    __slots__ = ("fact_id", "status", "key", "time", "forgotten")
    FACT_ID_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    FORGOTTEN_FIELD_NUMBER: _ClassVar[int]
    fact_id: str
    status: _fact_pb2.FactStatus
    key: str
    time: _timestamp_pb2.Timestamp
    forgotten: bool
    def __init__(self, fact_id: _Optional[str] = ..., status: _Optional[_Union[_fact_pb2.FactStatus, str]] = ..., key: _Optional[str] = ..., time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., forgotten: bool = ...) -> None: ...
