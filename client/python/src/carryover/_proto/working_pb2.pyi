from carryover._proto import manifest_pb2 as _manifest_pb2
from carryover._proto import rules_pb2 as _rules_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class StateEntry(_message.Message):
    __slots__ = ("conversation", "key", "value", "revision", "manifest", "update_time", "expire_time")
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    MANIFEST_FIELD_NUMBER: _ClassVar[int]
    UPDATE_TIME_FIELD_NUMBER: _ClassVar[int]
    EXPIRE_TIME_FIELD_NUMBER: _ClassVar[int]
    conversation: str
    key: str
    value: str
    revision: int
    manifest: _manifest_pb2.Manifest
    update_time: _timestamp_pb2.Timestamp
    expire_time: _timestamp_pb2.Timestamp
    def __init__(self, conversation: _Optional[str] = ..., key: _Optional[str] = ..., value: _Optional[str] = ..., revision: _Optional[int] = ..., manifest: _Optional[_Union[_manifest_pb2.Manifest, _Mapping]] = ..., update_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., expire_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class GetStateRequest(_message.Message):
    __slots__ = ("user", "conversation", "key")
    USER_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    user: str
    conversation: str
    key: str
    def __init__(self, user: _Optional[str] = ..., conversation: _Optional[str] = ..., key: _Optional[str] = ...) -> None: ...

class GetStateResponse(_message.Message):
    __slots__ = ("entry",)
    ENTRY_FIELD_NUMBER: _ClassVar[int]
    entry: StateEntry
    def __init__(self, entry: _Optional[_Union[StateEntry, _Mapping]] = ...) -> None: ...

class PutStateRequest(_message.Message):
    __slots__ = ("user", "conversation", "key", "value", "revision", "replay", "manifest", "request_id")
    USER_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    REPLAY_FIELD_NUMBER: _ClassVar[int]
    MANIFEST_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    user: str
    conversation: str
    key: str
    value: str
    revision: int
    replay: _manifest_pb2.Replay
    manifest: _manifest_pb2.Manifest
    request_id: str
    def __init__(self, user: _Optional[str] = ..., conversation: _Optional[str] = ..., key: _Optional[str] = ..., value: _Optional[str] = ..., revision: _Optional[int] = ..., replay: _Optional[_Union[_manifest_pb2.Replay, str]] = ..., manifest: _Optional[_Union[_manifest_pb2.Manifest, _Mapping]] = ..., request_id: _Optional[str] = ...) -> None: ...

class PutStateResponse(_message.Message):
    __slots__ = ("entry",)
    ENTRY_FIELD_NUMBER: _ClassVar[int]
    entry: StateEntry
    def __init__(self, entry: _Optional[_Union[StateEntry, _Mapping]] = ...) -> None: ...

class DeleteStateRequest(_message.Message):
    __slots__ = ("user", "conversation", "key", "revision", "request_id")
    USER_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    user: str
    conversation: str
    key: str
    revision: int
    request_id: str
    def __init__(self, user: _Optional[str] = ..., conversation: _Optional[str] = ..., key: _Optional[str] = ..., revision: _Optional[int] = ..., request_id: _Optional[str] = ...) -> None: ...

class DeleteStateResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListStateEntriesRequest(_message.Message):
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

class ListStateEntriesResponse(_message.Message):
    __slots__ = ("items", "next_page_token")
    class Item(_message.Message):
        __slots__ = ("entry", "value_bytes")
        ENTRY_FIELD_NUMBER: _ClassVar[int]
        VALUE_BYTES_FIELD_NUMBER: _ClassVar[int]
        entry: StateEntry
        value_bytes: int
        def __init__(self, entry: _Optional[_Union[StateEntry, _Mapping]] = ..., value_bytes: _Optional[int] = ...) -> None: ...
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    items: _containers.RepeatedCompositeFieldContainer[ListStateEntriesResponse.Item]
    next_page_token: str
    def __init__(self, items: _Optional[_Iterable[_Union[ListStateEntriesResponse.Item, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...
