from carryover._proto import decision_pb2 as _decision_pb2
from carryover._proto import rules_pb2 as _rules_pb2
from carryover._proto import survey_pb2 as _survey_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ModelState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    MODEL_STATE_UNSPECIFIED: _ClassVar[ModelState]
    MODEL_STATE_LOADING: _ClassVar[ModelState]
    MODEL_STATE_READY: _ClassVar[ModelState]
    MODEL_STATE_UNAVAILABLE: _ClassVar[ModelState]
    MODEL_STATE_DISABLED: _ClassVar[ModelState]

class DigestStatus(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DIGEST_STATUS_UNSPECIFIED: _ClassVar[DigestStatus]
    DIGEST_STATUS_STORED: _ClassVar[DigestStatus]
    DIGEST_STATUS_NOTHING_TO_STORE: _ClassVar[DigestStatus]
    DIGEST_STATUS_FAILED: _ClassVar[DigestStatus]
    DIGEST_STATUS_CANCELLED: _ClassVar[DigestStatus]
MODEL_STATE_UNSPECIFIED: ModelState
MODEL_STATE_LOADING: ModelState
MODEL_STATE_READY: ModelState
MODEL_STATE_UNAVAILABLE: ModelState
MODEL_STATE_DISABLED: ModelState
DIGEST_STATUS_UNSPECIFIED: DigestStatus
DIGEST_STATUS_STORED: DigestStatus
DIGEST_STATUS_NOTHING_TO_STORE: DigestStatus
DIGEST_STATUS_FAILED: DigestStatus
DIGEST_STATUS_CANCELLED: DigestStatus

class GetStatusRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class GetStatusResponse(_message.Message):
    __slots__ = ("version", "database", "model", "model_state", "model_error", "tenant", "policy_version", "extractor", "users", "conversations", "events", "current_facts", "held_facts", "unembedded_events", "undigested_events", "failed_digests", "llm_input_tokens", "llm_output_tokens", "resident_bytes", "resident_passages", "spaces", "state_entries", "open_tasks", "documents")
    VERSION_FIELD_NUMBER: _ClassVar[int]
    DATABASE_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    MODEL_STATE_FIELD_NUMBER: _ClassVar[int]
    MODEL_ERROR_FIELD_NUMBER: _ClassVar[int]
    TENANT_FIELD_NUMBER: _ClassVar[int]
    POLICY_VERSION_FIELD_NUMBER: _ClassVar[int]
    EXTRACTOR_FIELD_NUMBER: _ClassVar[int]
    USERS_FIELD_NUMBER: _ClassVar[int]
    CONVERSATIONS_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    CURRENT_FACTS_FIELD_NUMBER: _ClassVar[int]
    HELD_FACTS_FIELD_NUMBER: _ClassVar[int]
    UNEMBEDDED_EVENTS_FIELD_NUMBER: _ClassVar[int]
    UNDIGESTED_EVENTS_FIELD_NUMBER: _ClassVar[int]
    FAILED_DIGESTS_FIELD_NUMBER: _ClassVar[int]
    LLM_INPUT_TOKENS_FIELD_NUMBER: _ClassVar[int]
    LLM_OUTPUT_TOKENS_FIELD_NUMBER: _ClassVar[int]
    RESIDENT_BYTES_FIELD_NUMBER: _ClassVar[int]
    RESIDENT_PASSAGES_FIELD_NUMBER: _ClassVar[int]
    SPACES_FIELD_NUMBER: _ClassVar[int]
    STATE_ENTRIES_FIELD_NUMBER: _ClassVar[int]
    OPEN_TASKS_FIELD_NUMBER: _ClassVar[int]
    DOCUMENTS_FIELD_NUMBER: _ClassVar[int]
    version: str
    database: str
    model: str
    model_state: ModelState
    model_error: str
    tenant: str
    policy_version: int
    extractor: _decision_pb2.Origin
    users: int
    conversations: int
    events: int
    current_facts: int
    held_facts: int
    unembedded_events: int
    undigested_events: int
    failed_digests: int
    llm_input_tokens: int
    llm_output_tokens: int
    resident_bytes: int
    resident_passages: int
    spaces: int
    state_entries: int
    open_tasks: int
    documents: int
    def __init__(self, version: _Optional[str] = ..., database: _Optional[str] = ..., model: _Optional[str] = ..., model_state: _Optional[_Union[ModelState, str]] = ..., model_error: _Optional[str] = ..., tenant: _Optional[str] = ..., policy_version: _Optional[int] = ..., extractor: _Optional[_Union[_decision_pb2.Origin, str]] = ..., users: _Optional[int] = ..., conversations: _Optional[int] = ..., events: _Optional[int] = ..., current_facts: _Optional[int] = ..., held_facts: _Optional[int] = ..., unembedded_events: _Optional[int] = ..., undigested_events: _Optional[int] = ..., failed_digests: _Optional[int] = ..., llm_input_tokens: _Optional[int] = ..., llm_output_tokens: _Optional[int] = ..., resident_bytes: _Optional[int] = ..., resident_passages: _Optional[int] = ..., spaces: _Optional[int] = ..., state_entries: _Optional[int] = ..., open_tasks: _Optional[int] = ..., documents: _Optional[int] = ...) -> None: ...

class Policy(_message.Message):
    __slots__ = ("version", "yaml", "actor", "create_time")
    VERSION_FIELD_NUMBER: _ClassVar[int]
    YAML_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    version: int
    yaml: str
    actor: str
    create_time: _timestamp_pb2.Timestamp
    def __init__(self, version: _Optional[int] = ..., yaml: _Optional[str] = ..., actor: _Optional[str] = ..., create_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class GetPolicyRequest(_message.Message):
    __slots__ = ("version",)
    VERSION_FIELD_NUMBER: _ClassVar[int]
    version: int
    def __init__(self, version: _Optional[int] = ...) -> None: ...

class GetPolicyResponse(_message.Message):
    __slots__ = ("policy",)
    POLICY_FIELD_NUMBER: _ClassVar[int]
    policy: Policy
    def __init__(self, policy: _Optional[_Union[Policy, _Mapping]] = ...) -> None: ...

class SetPolicyRequest(_message.Message):
    __slots__ = ("yaml", "expected_version", "dry_run")
    YAML_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_VERSION_FIELD_NUMBER: _ClassVar[int]
    DRY_RUN_FIELD_NUMBER: _ClassVar[int]
    yaml: str
    expected_version: int
    dry_run: bool
    def __init__(self, yaml: _Optional[str] = ..., expected_version: _Optional[int] = ..., dry_run: bool = ...) -> None: ...

class SetPolicyResponse(_message.Message):
    __slots__ = ("policy",)
    POLICY_FIELD_NUMBER: _ClassVar[int]
    policy: Policy
    def __init__(self, policy: _Optional[_Union[Policy, _Mapping]] = ...) -> None: ...

class Backlog(_message.Message):
    __slots__ = ("user", "conversation", "from_seq", "to_seq", "running", "attempts", "error", "due_time")
    USER_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    FROM_SEQ_FIELD_NUMBER: _ClassVar[int]
    TO_SEQ_FIELD_NUMBER: _ClassVar[int]
    RUNNING_FIELD_NUMBER: _ClassVar[int]
    ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    DUE_TIME_FIELD_NUMBER: _ClassVar[int]
    user: str
    conversation: str
    from_seq: int
    to_seq: int
    running: bool
    attempts: int
    error: str
    due_time: _timestamp_pb2.Timestamp
    def __init__(self, user: _Optional[str] = ..., conversation: _Optional[str] = ..., from_seq: _Optional[int] = ..., to_seq: _Optional[int] = ..., running: bool = ..., attempts: _Optional[int] = ..., error: _Optional[str] = ..., due_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class ListBacklogRequest(_message.Message):
    __slots__ = ("user", "page_size", "page_token")
    USER_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    user: str
    page_size: int
    page_token: str
    def __init__(self, user: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListBacklogResponse(_message.Message):
    __slots__ = ("backlog", "next_page_token")
    BACKLOG_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    backlog: _containers.RepeatedCompositeFieldContainer[Backlog]
    next_page_token: str
    def __init__(self, backlog: _Optional[_Iterable[_Union[Backlog, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class Digest(_message.Message):
    __slots__ = ("user", "conversation", "from_seq", "to_seq", "status", "extractor", "attempts", "error", "input_tokens", "output_tokens", "end_time")
    USER_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    FROM_SEQ_FIELD_NUMBER: _ClassVar[int]
    TO_SEQ_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    EXTRACTOR_FIELD_NUMBER: _ClassVar[int]
    ATTEMPTS_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    INPUT_TOKENS_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_TOKENS_FIELD_NUMBER: _ClassVar[int]
    END_TIME_FIELD_NUMBER: _ClassVar[int]
    user: str
    conversation: str
    from_seq: int
    to_seq: int
    status: DigestStatus
    extractor: _decision_pb2.Origin
    attempts: int
    error: str
    input_tokens: int
    output_tokens: int
    end_time: _timestamp_pb2.Timestamp
    def __init__(self, user: _Optional[str] = ..., conversation: _Optional[str] = ..., from_seq: _Optional[int] = ..., to_seq: _Optional[int] = ..., status: _Optional[_Union[DigestStatus, str]] = ..., extractor: _Optional[_Union[_decision_pb2.Origin, str]] = ..., attempts: _Optional[int] = ..., error: _Optional[str] = ..., input_tokens: _Optional[int] = ..., output_tokens: _Optional[int] = ..., end_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class ListDigestsRequest(_message.Message):
    __slots__ = ("user", "status", "page_size", "page_token")
    USER_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    user: str
    status: DigestStatus
    page_size: int
    page_token: str
    def __init__(self, user: _Optional[str] = ..., status: _Optional[_Union[DigestStatus, str]] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListDigestsResponse(_message.Message):
    __slots__ = ("digests", "next_page_token")
    DIGESTS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    digests: _containers.RepeatedCompositeFieldContainer[Digest]
    next_page_token: str
    def __init__(self, digests: _Optional[_Iterable[_Union[Digest, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class CancelDigestRequest(_message.Message):
    __slots__ = ("user", "conversation")
    USER_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    user: str
    conversation: str
    def __init__(self, user: _Optional[str] = ..., conversation: _Optional[str] = ...) -> None: ...

class CancelDigestResponse(_message.Message):
    __slots__ = ("events",)
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    events: int
    def __init__(self, events: _Optional[int] = ...) -> None: ...

class ReplayDigestsRequest(_message.Message):
    __slots__ = ("user", "conversation")
    USER_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    user: str
    conversation: str
    def __init__(self, user: _Optional[str] = ..., conversation: _Optional[str] = ...) -> None: ...

class ReplayDigestsResponse(_message.Message):
    __slots__ = ("ranges",)
    RANGES_FIELD_NUMBER: _ClassVar[int]
    ranges: int
    def __init__(self, ranges: _Optional[int] = ...) -> None: ...
