from carryover._proto import rules_pb2 as _rules_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class EffectStatus(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    EFFECT_STATUS_UNSPECIFIED: _ClassVar[EffectStatus]
    EFFECT_STATUS_NEW: _ClassVar[EffectStatus]
    EFFECT_STATUS_STARTED: _ClassVar[EffectStatus]
    EFFECT_STATUS_DONE: _ClassVar[EffectStatus]
EFFECT_STATUS_UNSPECIFIED: EffectStatus
EFFECT_STATUS_NEW: EffectStatus
EFFECT_STATUS_STARTED: EffectStatus
EFFECT_STATUS_DONE: EffectStatus

class Effect(_message.Message):
    __slots__ = ("key", "conversation", "status", "result", "begin_time", "complete_time")
    KEY_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    BEGIN_TIME_FIELD_NUMBER: _ClassVar[int]
    COMPLETE_TIME_FIELD_NUMBER: _ClassVar[int]
    key: str
    conversation: str
    status: EffectStatus
    result: str
    begin_time: _timestamp_pb2.Timestamp
    complete_time: _timestamp_pb2.Timestamp
    def __init__(self, key: _Optional[str] = ..., conversation: _Optional[str] = ..., status: _Optional[_Union[EffectStatus, str]] = ..., result: _Optional[str] = ..., begin_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., complete_time: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class BeginEffectRequest(_message.Message):
    __slots__ = ("user", "key", "conversation")
    USER_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    user: str
    key: str
    conversation: str
    def __init__(self, user: _Optional[str] = ..., key: _Optional[str] = ..., conversation: _Optional[str] = ...) -> None: ...

class BeginEffectResponse(_message.Message):
    __slots__ = ("status", "result")
    STATUS_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    status: EffectStatus
    result: str
    def __init__(self, status: _Optional[_Union[EffectStatus, str]] = ..., result: _Optional[str] = ...) -> None: ...

class CompleteEffectRequest(_message.Message):
    __slots__ = ("user", "key", "result")
    USER_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    user: str
    key: str
    result: str
    def __init__(self, user: _Optional[str] = ..., key: _Optional[str] = ..., result: _Optional[str] = ...) -> None: ...

class CompleteEffectResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class AbandonEffectRequest(_message.Message):
    __slots__ = ("user", "key", "request_id")
    USER_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    user: str
    key: str
    request_id: str
    def __init__(self, user: _Optional[str] = ..., key: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class AbandonEffectResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListEffectsRequest(_message.Message):
    __slots__ = ("user", "status", "conversation", "page_size", "page_token")
    USER_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    CONVERSATION_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    user: str
    status: EffectStatus
    conversation: str
    page_size: int
    page_token: str
    def __init__(self, user: _Optional[str] = ..., status: _Optional[_Union[EffectStatus, str]] = ..., conversation: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListEffectsResponse(_message.Message):
    __slots__ = ("effects", "next_page_token")
    EFFECTS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    effects: _containers.RepeatedCompositeFieldContainer[Effect]
    next_page_token: str
    def __init__(self, effects: _Optional[_Iterable[_Union[Effect, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...
