from carryover._proto import history_pb2 as _history_pb2
from carryover._proto import rules_pb2 as _rules_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Receipt(_message.Message):
    __slots__ = ("id", "dry_run", "purged", "already_done", "layers", "beyond_reach", "related_fact_ids")
    ID_FIELD_NUMBER: _ClassVar[int]
    DRY_RUN_FIELD_NUMBER: _ClassVar[int]
    PURGED_FIELD_NUMBER: _ClassVar[int]
    ALREADY_DONE_FIELD_NUMBER: _ClassVar[int]
    LAYERS_FIELD_NUMBER: _ClassVar[int]
    BEYOND_REACH_FIELD_NUMBER: _ClassVar[int]
    RELATED_FACT_IDS_FIELD_NUMBER: _ClassVar[int]
    id: str
    dry_run: bool
    purged: bool
    already_done: bool
    layers: _containers.RepeatedCompositeFieldContainer[LayerCount]
    beyond_reach: _containers.RepeatedCompositeFieldContainer[BeyondReach]
    related_fact_ids: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, id: _Optional[str] = ..., dry_run: bool = ..., purged: bool = ..., already_done: bool = ..., layers: _Optional[_Iterable[_Union[LayerCount, _Mapping]]] = ..., beyond_reach: _Optional[_Iterable[_Union[BeyondReach, _Mapping]]] = ..., related_fact_ids: _Optional[_Iterable[str]] = ...) -> None: ...

class LayerCount(_message.Message):
    __slots__ = ("layer", "deleted", "rewritten")
    LAYER_FIELD_NUMBER: _ClassVar[int]
    DELETED_FIELD_NUMBER: _ClassVar[int]
    REWRITTEN_FIELD_NUMBER: _ClassVar[int]
    layer: str
    deleted: int
    rewritten: int
    def __init__(self, layer: _Optional[str] = ..., deleted: _Optional[int] = ..., rewritten: _Optional[int] = ...) -> None: ...

class BeyondReach(_message.Message):
    __slots__ = ("kind", "advice", "count", "handles", "files")
    KIND_FIELD_NUMBER: _ClassVar[int]
    ADVICE_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    HANDLES_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    kind: str
    advice: str
    count: int
    handles: _containers.RepeatedCompositeFieldContainer[_history_pb2.ProviderHandle]
    files: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, kind: _Optional[str] = ..., advice: _Optional[str] = ..., count: _Optional[int] = ..., handles: _Optional[_Iterable[_Union[_history_pb2.ProviderHandle, _Mapping]]] = ..., files: _Optional[_Iterable[str]] = ...) -> None: ...

class EraseEventsRequest(_message.Message):
    __slots__ = ("user", "conversation", "event_ids", "dry_run", "wait", "request_id")
    USER_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    EVENT_IDS_FIELD_NUMBER: _ClassVar[int]
    DRY_RUN_FIELD_NUMBER: _ClassVar[int]
    WAIT_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    user: str
    conversation: str
    event_ids: _containers.RepeatedScalarFieldContainer[str]
    dry_run: bool
    wait: bool
    request_id: str
    def __init__(self, user: _Optional[str] = ..., conversation: _Optional[str] = ..., event_ids: _Optional[_Iterable[str]] = ..., dry_run: bool = ..., wait: bool = ..., request_id: _Optional[str] = ...) -> None: ...

class EraseEventsResponse(_message.Message):
    __slots__ = ("receipt",)
    RECEIPT_FIELD_NUMBER: _ClassVar[int]
    receipt: Receipt
    def __init__(self, receipt: _Optional[_Union[Receipt, _Mapping]] = ...) -> None: ...

class EraseConversationRequest(_message.Message):
    __slots__ = ("user", "conversation", "dry_run", "wait", "request_id")
    USER_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    DRY_RUN_FIELD_NUMBER: _ClassVar[int]
    WAIT_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    user: str
    conversation: str
    dry_run: bool
    wait: bool
    request_id: str
    def __init__(self, user: _Optional[str] = ..., conversation: _Optional[str] = ..., dry_run: bool = ..., wait: bool = ..., request_id: _Optional[str] = ...) -> None: ...

class EraseConversationResponse(_message.Message):
    __slots__ = ("receipt",)
    RECEIPT_FIELD_NUMBER: _ClassVar[int]
    receipt: Receipt
    def __init__(self, receipt: _Optional[_Union[Receipt, _Mapping]] = ...) -> None: ...

class EraseUserRequest(_message.Message):
    __slots__ = ("user", "dry_run", "wait", "request_id")
    USER_FIELD_NUMBER: _ClassVar[int]
    DRY_RUN_FIELD_NUMBER: _ClassVar[int]
    WAIT_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    user: str
    dry_run: bool
    wait: bool
    request_id: str
    def __init__(self, user: _Optional[str] = ..., dry_run: bool = ..., wait: bool = ..., request_id: _Optional[str] = ...) -> None: ...

class EraseUserResponse(_message.Message):
    __slots__ = ("receipt",)
    RECEIPT_FIELD_NUMBER: _ClassVar[int]
    receipt: Receipt
    def __init__(self, receipt: _Optional[_Union[Receipt, _Mapping]] = ...) -> None: ...

class EraseSpaceRequest(_message.Message):
    __slots__ = ("space", "dry_run", "wait", "request_id")
    SPACE_FIELD_NUMBER: _ClassVar[int]
    DRY_RUN_FIELD_NUMBER: _ClassVar[int]
    WAIT_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    space: str
    dry_run: bool
    wait: bool
    request_id: str
    def __init__(self, space: _Optional[str] = ..., dry_run: bool = ..., wait: bool = ..., request_id: _Optional[str] = ...) -> None: ...

class EraseSpaceResponse(_message.Message):
    __slots__ = ("receipt",)
    RECEIPT_FIELD_NUMBER: _ClassVar[int]
    receipt: Receipt
    def __init__(self, receipt: _Optional[_Union[Receipt, _Mapping]] = ...) -> None: ...

class EraseTenantRequest(_message.Message):
    __slots__ = ("tenant", "dry_run", "wait", "request_id")
    TENANT_FIELD_NUMBER: _ClassVar[int]
    DRY_RUN_FIELD_NUMBER: _ClassVar[int]
    WAIT_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    tenant: str
    dry_run: bool
    wait: bool
    request_id: str
    def __init__(self, tenant: _Optional[str] = ..., dry_run: bool = ..., wait: bool = ..., request_id: _Optional[str] = ...) -> None: ...

class EraseTenantResponse(_message.Message):
    __slots__ = ("receipt",)
    RECEIPT_FIELD_NUMBER: _ClassVar[int]
    receipt: Receipt
    def __init__(self, receipt: _Optional[_Union[Receipt, _Mapping]] = ...) -> None: ...

class ListErasuresRequest(_message.Message):
    __slots__ = ("tenant", "user", "space", "page_size", "page_token")
    TENANT_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    tenant: str
    user: str
    space: str
    page_size: int
    page_token: str
    def __init__(self, tenant: _Optional[str] = ..., user: _Optional[str] = ..., space: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListErasuresResponse(_message.Message):
    __slots__ = ("erasures", "next_page_token")
    ERASURES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    erasures: _containers.RepeatedCompositeFieldContainer[Erasure]
    next_page_token: str
    def __init__(self, erasures: _Optional[_Iterable[_Union[Erasure, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class Erasure(_message.Message):
    __slots__ = ("id", "time", "kind", "scope_id", "targets")
    ID_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    SCOPE_ID_FIELD_NUMBER: _ClassVar[int]
    TARGETS_FIELD_NUMBER: _ClassVar[int]
    id: str
    time: _timestamp_pb2.Timestamp
    kind: str
    scope_id: str
    targets: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, id: _Optional[str] = ..., time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., kind: _Optional[str] = ..., scope_id: _Optional[str] = ..., targets: _Optional[_Iterable[str]] = ...) -> None: ...
