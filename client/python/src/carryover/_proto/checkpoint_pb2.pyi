from carryover._proto import rules_pb2 as _rules_pb2
from google.protobuf import duration_pb2 as _duration_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class TypedBytes(_message.Message):
    __slots__ = ("type", "data")
    TYPE_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    type: str
    data: bytes
    def __init__(self, type: _Optional[str] = ..., data: _Optional[bytes] = ...) -> None: ...

class Channel(_message.Message):
    __slots__ = ("name", "version", "value", "inline")
    NAME_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    INLINE_FIELD_NUMBER: _ClassVar[int]
    name: str
    version: str
    value: TypedBytes
    inline: bool
    def __init__(self, name: _Optional[str] = ..., version: _Optional[str] = ..., value: _Optional[_Union[TypedBytes, _Mapping]] = ..., inline: bool = ...) -> None: ...

class PendingWrite(_message.Message):
    __slots__ = ("task_id", "task_path", "index", "channel", "value", "overwrite")
    TASK_ID_FIELD_NUMBER: _ClassVar[int]
    TASK_PATH_FIELD_NUMBER: _ClassVar[int]
    INDEX_FIELD_NUMBER: _ClassVar[int]
    CHANNEL_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    OVERWRITE_FIELD_NUMBER: _ClassVar[int]
    task_id: str
    task_path: str
    index: int
    channel: str
    value: TypedBytes
    overwrite: bool
    def __init__(self, task_id: _Optional[str] = ..., task_path: _Optional[str] = ..., index: _Optional[int] = ..., channel: _Optional[str] = ..., value: _Optional[_Union[TypedBytes, _Mapping]] = ..., overwrite: bool = ...) -> None: ...

class Checkpoint(_message.Message):
    __slots__ = ("thread", "namespace", "id", "parent_id", "body", "metadata", "channels", "delta_channels", "run_id")
    THREAD_FIELD_NUMBER: _ClassVar[int]
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    PARENT_ID_FIELD_NUMBER: _ClassVar[int]
    BODY_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    DELTA_CHANNELS_FIELD_NUMBER: _ClassVar[int]
    RUN_ID_FIELD_NUMBER: _ClassVar[int]
    thread: str
    namespace: str
    id: str
    parent_id: str
    body: TypedBytes
    metadata: str
    channels: _containers.RepeatedCompositeFieldContainer[Channel]
    delta_channels: _containers.RepeatedScalarFieldContainer[str]
    run_id: str
    def __init__(self, thread: _Optional[str] = ..., namespace: _Optional[str] = ..., id: _Optional[str] = ..., parent_id: _Optional[str] = ..., body: _Optional[_Union[TypedBytes, _Mapping]] = ..., metadata: _Optional[str] = ..., channels: _Optional[_Iterable[_Union[Channel, _Mapping]]] = ..., delta_channels: _Optional[_Iterable[str]] = ..., run_id: _Optional[str] = ...) -> None: ...

class SavedCheckpoint(_message.Message):
    __slots__ = ("checkpoint", "writes")
    CHECKPOINT_FIELD_NUMBER: _ClassVar[int]
    WRITES_FIELD_NUMBER: _ClassVar[int]
    checkpoint: Checkpoint
    writes: _containers.RepeatedCompositeFieldContainer[PendingWrite]
    def __init__(self, checkpoint: _Optional[_Union[Checkpoint, _Mapping]] = ..., writes: _Optional[_Iterable[_Union[PendingWrite, _Mapping]]] = ...) -> None: ...

class PutCheckpointRequest(_message.Message):
    __slots__ = ("user", "checkpoint", "keep_last", "ttl", "generation", "request_id")
    USER_FIELD_NUMBER: _ClassVar[int]
    CHECKPOINT_FIELD_NUMBER: _ClassVar[int]
    KEEP_LAST_FIELD_NUMBER: _ClassVar[int]
    TTL_FIELD_NUMBER: _ClassVar[int]
    GENERATION_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    user: str
    checkpoint: Checkpoint
    keep_last: int
    ttl: _duration_pb2.Duration
    generation: int
    request_id: str
    def __init__(self, user: _Optional[str] = ..., checkpoint: _Optional[_Union[Checkpoint, _Mapping]] = ..., keep_last: _Optional[int] = ..., ttl: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ..., generation: _Optional[int] = ..., request_id: _Optional[str] = ...) -> None: ...

class PutCheckpointResponse(_message.Message):
    __slots__ = ("generation",)
    GENERATION_FIELD_NUMBER: _ClassVar[int]
    generation: int
    def __init__(self, generation: _Optional[int] = ...) -> None: ...

class PutCheckpointWritesRequest(_message.Message):
    __slots__ = ("user", "thread", "namespace", "checkpoint_id", "writes", "generation", "request_id")
    USER_FIELD_NUMBER: _ClassVar[int]
    THREAD_FIELD_NUMBER: _ClassVar[int]
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    CHECKPOINT_ID_FIELD_NUMBER: _ClassVar[int]
    WRITES_FIELD_NUMBER: _ClassVar[int]
    GENERATION_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    user: str
    thread: str
    namespace: str
    checkpoint_id: str
    writes: _containers.RepeatedCompositeFieldContainer[PendingWrite]
    generation: int
    request_id: str
    def __init__(self, user: _Optional[str] = ..., thread: _Optional[str] = ..., namespace: _Optional[str] = ..., checkpoint_id: _Optional[str] = ..., writes: _Optional[_Iterable[_Union[PendingWrite, _Mapping]]] = ..., generation: _Optional[int] = ..., request_id: _Optional[str] = ...) -> None: ...

class PutCheckpointWritesResponse(_message.Message):
    __slots__ = ("generation",)
    GENERATION_FIELD_NUMBER: _ClassVar[int]
    generation: int
    def __init__(self, generation: _Optional[int] = ...) -> None: ...

class CheckpointWrites(_message.Message):
    __slots__ = ("thread", "namespace", "checkpoint_id", "writes")
    THREAD_FIELD_NUMBER: _ClassVar[int]
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    CHECKPOINT_ID_FIELD_NUMBER: _ClassVar[int]
    WRITES_FIELD_NUMBER: _ClassVar[int]
    thread: str
    namespace: str
    checkpoint_id: str
    writes: _containers.RepeatedCompositeFieldContainer[PendingWrite]
    def __init__(self, thread: _Optional[str] = ..., namespace: _Optional[str] = ..., checkpoint_id: _Optional[str] = ..., writes: _Optional[_Iterable[_Union[PendingWrite, _Mapping]]] = ...) -> None: ...

class BatchPutCheckpointsRequest(_message.Message):
    __slots__ = ("user", "checkpoints", "writes", "keep_last", "ttl", "generation")
    USER_FIELD_NUMBER: _ClassVar[int]
    CHECKPOINTS_FIELD_NUMBER: _ClassVar[int]
    WRITES_FIELD_NUMBER: _ClassVar[int]
    KEEP_LAST_FIELD_NUMBER: _ClassVar[int]
    TTL_FIELD_NUMBER: _ClassVar[int]
    GENERATION_FIELD_NUMBER: _ClassVar[int]
    user: str
    checkpoints: _containers.RepeatedCompositeFieldContainer[Checkpoint]
    writes: _containers.RepeatedCompositeFieldContainer[CheckpointWrites]
    keep_last: int
    ttl: _duration_pb2.Duration
    generation: int
    def __init__(self, user: _Optional[str] = ..., checkpoints: _Optional[_Iterable[_Union[Checkpoint, _Mapping]]] = ..., writes: _Optional[_Iterable[_Union[CheckpointWrites, _Mapping]]] = ..., keep_last: _Optional[int] = ..., ttl: _Optional[_Union[_duration_pb2.Duration, _Mapping]] = ..., generation: _Optional[int] = ...) -> None: ...

class BatchPutCheckpointsResponse(_message.Message):
    __slots__ = ("generation",)
    GENERATION_FIELD_NUMBER: _ClassVar[int]
    generation: int
    def __init__(self, generation: _Optional[int] = ...) -> None: ...

class GetCheckpointRequest(_message.Message):
    __slots__ = ("user", "thread", "namespace", "id")
    USER_FIELD_NUMBER: _ClassVar[int]
    THREAD_FIELD_NUMBER: _ClassVar[int]
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    user: str
    thread: str
    namespace: str
    id: str
    def __init__(self, user: _Optional[str] = ..., thread: _Optional[str] = ..., namespace: _Optional[str] = ..., id: _Optional[str] = ...) -> None: ...

class GetCheckpointResponse(_message.Message):
    __slots__ = ("saved", "generation")
    SAVED_FIELD_NUMBER: _ClassVar[int]
    GENERATION_FIELD_NUMBER: _ClassVar[int]
    saved: SavedCheckpoint
    generation: int
    def __init__(self, saved: _Optional[_Union[SavedCheckpoint, _Mapping]] = ..., generation: _Optional[int] = ...) -> None: ...

class ListCheckpointsRequest(_message.Message):
    __slots__ = ("user", "thread", "namespace", "id", "before", "filter", "limit", "page_size", "page_token")
    USER_FIELD_NUMBER: _ClassVar[int]
    THREAD_FIELD_NUMBER: _ClassVar[int]
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    BEFORE_FIELD_NUMBER: _ClassVar[int]
    FILTER_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    user: str
    thread: str
    namespace: str
    id: str
    before: str
    filter: str
    limit: int
    page_size: int
    page_token: str
    def __init__(self, user: _Optional[str] = ..., thread: _Optional[str] = ..., namespace: _Optional[str] = ..., id: _Optional[str] = ..., before: _Optional[str] = ..., filter: _Optional[str] = ..., limit: _Optional[int] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListCheckpointsResponse(_message.Message):
    __slots__ = ("checkpoints", "next_page_token")
    CHECKPOINTS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    checkpoints: _containers.RepeatedCompositeFieldContainer[SavedCheckpoint]
    next_page_token: str
    def __init__(self, checkpoints: _Optional[_Iterable[_Union[SavedCheckpoint, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class ListChannelHistoryRequest(_message.Message):
    __slots__ = ("user", "thread", "namespace", "checkpoint_id", "channels", "page_size", "page_token")
    USER_FIELD_NUMBER: _ClassVar[int]
    THREAD_FIELD_NUMBER: _ClassVar[int]
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    CHECKPOINT_ID_FIELD_NUMBER: _ClassVar[int]
    CHANNELS_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    user: str
    thread: str
    namespace: str
    checkpoint_id: str
    channels: _containers.RepeatedScalarFieldContainer[str]
    page_size: int
    page_token: str
    def __init__(self, user: _Optional[str] = ..., thread: _Optional[str] = ..., namespace: _Optional[str] = ..., checkpoint_id: _Optional[str] = ..., channels: _Optional[_Iterable[str]] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ChannelHistoryStep(_message.Message):
    __slots__ = ("checkpoint_id", "seeds", "writes")
    CHECKPOINT_ID_FIELD_NUMBER: _ClassVar[int]
    SEEDS_FIELD_NUMBER: _ClassVar[int]
    WRITES_FIELD_NUMBER: _ClassVar[int]
    checkpoint_id: str
    seeds: _containers.RepeatedCompositeFieldContainer[Channel]
    writes: _containers.RepeatedCompositeFieldContainer[PendingWrite]
    def __init__(self, checkpoint_id: _Optional[str] = ..., seeds: _Optional[_Iterable[_Union[Channel, _Mapping]]] = ..., writes: _Optional[_Iterable[_Union[PendingWrite, _Mapping]]] = ...) -> None: ...

class ListChannelHistoryResponse(_message.Message):
    __slots__ = ("steps", "next_page_token")
    STEPS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    steps: _containers.RepeatedCompositeFieldContainer[ChannelHistoryStep]
    next_page_token: str
    def __init__(self, steps: _Optional[_Iterable[_Union[ChannelHistoryStep, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class CopyThreadRequest(_message.Message):
    __slots__ = ("user", "source", "target", "request_id")
    USER_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    user: str
    source: str
    target: str
    request_id: str
    def __init__(self, user: _Optional[str] = ..., source: _Optional[str] = ..., target: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class CopyThreadResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class DeleteThreadRequest(_message.Message):
    __slots__ = ("user", "thread", "request_id")
    USER_FIELD_NUMBER: _ClassVar[int]
    THREAD_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    user: str
    thread: str
    request_id: str
    def __init__(self, user: _Optional[str] = ..., thread: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class DeleteThreadResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class PruneThreadsRequest(_message.Message):
    __slots__ = ("user", "threads", "keep_last", "request_id", "keep_none")
    USER_FIELD_NUMBER: _ClassVar[int]
    THREADS_FIELD_NUMBER: _ClassVar[int]
    KEEP_LAST_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    KEEP_NONE_FIELD_NUMBER: _ClassVar[int]
    user: str
    threads: _containers.RepeatedScalarFieldContainer[str]
    keep_last: int
    request_id: str
    keep_none: bool
    def __init__(self, user: _Optional[str] = ..., threads: _Optional[_Iterable[str]] = ..., keep_last: _Optional[int] = ..., request_id: _Optional[str] = ..., keep_none: bool = ...) -> None: ...

class PruneThreadsResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class DeleteRunCheckpointsRequest(_message.Message):
    __slots__ = ("user", "run_ids", "request_id")
    USER_FIELD_NUMBER: _ClassVar[int]
    RUN_IDS_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    user: str
    run_ids: _containers.RepeatedScalarFieldContainer[str]
    request_id: str
    def __init__(self, user: _Optional[str] = ..., run_ids: _Optional[_Iterable[str]] = ..., request_id: _Optional[str] = ...) -> None: ...

class DeleteRunCheckpointsResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...
