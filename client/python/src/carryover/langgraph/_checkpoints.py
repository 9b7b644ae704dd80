"""Converts between LangGraph's checkpoints and the server's."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, cast

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    WRITES_IDX_MAP,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
    PendingWrite,
    get_serializable_checkpoint_metadata,
)
from langgraph.checkpoint.serde.base import SerializerProtocol

from carryover._codec import to_json
from carryover._proto import checkpoint_pb2 as pb
from carryover.langgraph._run import Binding, configurable, thread_of

_SMALL = 64  # characters, or bits


def namespace_of(config: RunnableConfig) -> str:
    return str(configurable(config).get("checkpoint_ns") or "")


def id_of(config: RunnableConfig | None) -> str:
    return str(configurable(config).get("checkpoint_id") or "")


def add_checkpoint(
    request: pb.BatchPutCheckpointsRequest,
    serde: SerializerProtocol,
    config: RunnableConfig,
    checkpoint: Checkpoint,
    metadata: CheckpointMetadata,
    new_versions: ChannelVersions,
) -> None:
    metadata = get_serializable_checkpoint_metadata(config, metadata)
    added = request.checkpoints.add(
        thread=thread_of(config),
        namespace=namespace_of(config),
        id=checkpoint["id"],
        parent_id=id_of(config),
        metadata=to_json(metadata),
        run_id=str(metadata.get("run_id") or ""),
        delta_channels=list(metadata.get("counters_since_delta_snapshot") or ()),
    )
    values, versions = checkpoint["channel_values"], checkpoint["channel_versions"]
    for name, version in versions.items():
        channel = added.channels.add(name=name, version=str(version))
        if name in values and ((small := _is_small(values[name])) or name in new_versions):
            _dump(serde, values[name], channel.value)
            channel.inline = small
    # The server keeps the id, and each version as text. Only one that is a number must be kept here too.
    body = {key: value for key, value in checkpoint.items() if key not in ("id", "channel_values")}
    body["channel_versions"] = {name: version for name, version in versions.items() if not isinstance(version, str)}
    _dump(serde, body, added.body)


def add_writes(
    request: pb.BatchPutCheckpointsRequest,
    serde: SerializerProtocol,
    config: RunnableConfig,
    writes: Sequence[tuple[str, Any]],
    task_id: str,
    task_path: str,
) -> None:
    added = request.writes.add(thread=thread_of(config), namespace=namespace_of(config), checkpoint_id=id_of(config))
    for place, (channel, value) in enumerate(writes):
        index = WRITES_IDX_MAP.get(channel, place)
        special = index < 0  # an error or an interrupt, of which a task has only the latest
        write = added.writes.add(task_id=task_id, task_path=task_path, index=index, overwrite=special, channel=channel)
        _dump(serde, value, write.value)


def read_checkpoint(
    serde: SerializerProtocol, binding: Binding, user: str, saved: pb.SavedCheckpoint
) -> CheckpointTuple:
    stored = saved.checkpoint
    body = _load(serde, stored.body)
    body["id"] = stored.id
    body["channel_values"] = read_values(serde, stored.channels)
    body["channel_versions"] = {channel.name: channel.version for channel in stored.channels} | body["channel_versions"]
    place = (user, stored.thread, stored.namespace)
    return CheckpointTuple(
        config=binding.config(*place, stored.id),
        checkpoint=cast(Checkpoint, body),
        metadata=json.loads(stored.metadata),
        parent_config=binding.config(*place, stored.parent_id) if stored.parent_id else None,
        pending_writes=read_writes(serde, saved.writes),
    )


def read_values(serde: SerializerProtocol, channels: Iterable[pb.Channel]) -> dict[str, Any]:
    return {channel.name: _load(serde, channel.value) for channel in channels if channel.HasField("value")}


def read_writes(serde: SerializerProtocol, writes: Iterable[pb.PendingWrite]) -> list[PendingWrite]:
    return [(write.task_id, write.channel, _load(serde, write.value)) for write in writes]


def _is_small(value: Any) -> bool:
    """Whether it costs less to repeat the value in every checkpoint than to give it a row."""
    if type(value) is str:
        return len(value) <= _SMALL
    return value is None or type(value) in (bool, float) or (type(value) is int and value.bit_length() <= _SMALL)


def _dump(serde: SerializerProtocol, value: Any, into: pb.TypedBytes) -> None:
    kind, data = serde.dumps_typed(value)
    into.type, into.data = kind, bytes(data)


def _load(serde: SerializerProtocol, stored: pb.TypedBytes) -> Any:
    return serde.loads_typed((stored.type, stored.data))
