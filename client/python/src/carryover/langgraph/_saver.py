import asyncio
import copy
import secrets
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from concurrent.futures import Future
from datetime import timedelta
from typing import Any, Self

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
    DeltaChannelHistory,
)
from langgraph.checkpoint.serde.base import SerializerProtocol

from carryover import AsyncClient, Client
from carryover._codec import build
from carryover._connection import transport_of
from carryover._errors import NotFoundError, invalid
from carryover._proto import checkpoint_pb2 as pb
from carryover._transport import Steps
from carryover.langgraph import _checkpoints as codec
from carryover.langgraph._outbox import Outbox
from carryover.langgraph._run import DEFAULT_USER_KEY, Binding, configurable, fence, generation_of, thread_of

_MAX_NAMES = 1000  # of threads or runs in one request
_STRATEGIES = ("keep_latest", "delete")


class CarryoverSaver(BaseCheckpointSaver[str]):
    """A LangGraph checkpointer, for both sync and async graphs. Each user has threads of their own."""

    def __init__(
        self,
        client: Client | AsyncClient | None = None,
        *,
        user: str | None = None,
        user_key: str = DEFAULT_USER_KEY,
        keep_last: int | None = None,
        ttl: timedelta | None = None,
        serde: SerializerProtocol | None = None,
    ) -> None:
        """Without `user`, each call is for the one that its config names, as in {"configurable": {"user_id": "ada"}}.

        `keep_last` prunes a thread as it is written, and `ttl` is how long it outlives its last checkpoint.
        """
        super().__init__(serde=serde)
        if keep_last is not None and keep_last < 1:
            raise invalid("keep_last", "must be 1 or more, or None to keep all")
        self._binding = Binding(user, user_key)
        self._transport = transport_of(client)
        self._outbox = Outbox(self._transport)
        self._retention = build(pb.BatchPutCheckpointsRequest, keep_last=keep_last, ttl=ttl)

    def for_user(self, user: str) -> Self:
        """Returns a checkpointer for one user, on the same connection. The methods that take no config need one."""
        bound = copy.copy(self)
        bound._binding = self._binding.to(user)
        return bound

    def get_next_version(self, current: str | int | float | None, channel: None) -> str:
        """Counts, and adds a random part so that two branches never give one version to different values."""
        count = 0 if current is None else int(str(current).partition(".")[0])
        return f"{count + 1:010}.{secrets.token_urlsafe(8)}"

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        self._put(config, checkpoint, metadata, new_versions).result()
        return self._config_of(config, checkpoint)

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        await asyncio.wrap_future(self._put(config, checkpoint, metadata, new_versions))
        return self._config_of(config, checkpoint)

    def put_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        self._put_writes(config, writes, task_id, task_path).result()

    async def aput_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        await asyncio.wrap_future(self._put_writes(config, writes, task_id, task_path))

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return self._transport.run(self._get(config))

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return await self._transport.arun(self._get(config))

    def list(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> Iterator[CheckpointTuple]:
        request = self._list_request(config, filter, before, limit)
        while True:
            yield from self._transport.run(self._next_page(request))
            if not request.page_token:
                return

    async def alist(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> AsyncIterator[CheckpointTuple]:
        request = self._list_request(config, filter, before, limit)
        while True:
            for found in await self._transport.arun(self._next_page(request)):
                yield found
            if not request.page_token:
                return

    def get_delta_channel_history(
        self, *, config: RunnableConfig, channels: Sequence[str]
    ) -> Mapping[str, DeltaChannelHistory]:
        return self._transport.run(self._history(config, channels))

    async def aget_delta_channel_history(
        self, *, config: RunnableConfig, channels: Sequence[str]
    ) -> Mapping[str, DeltaChannelHistory]:
        return await self._transport.arun(self._history(config, channels))

    def delete_thread(self, thread_id: str) -> None:
        self.prune([thread_id], strategy="delete")

    async def adelete_thread(self, thread_id: str) -> None:
        await self.aprune([thread_id], strategy="delete")

    def prune(self, thread_ids: Sequence[str], *, strategy: str = "keep_latest") -> None:
        self._transport.run(self._prune(thread_ids, strategy))

    async def aprune(self, thread_ids: Sequence[str], *, strategy: str = "keep_latest") -> None:
        await self._transport.arun(self._prune(thread_ids, strategy))

    def delete_for_runs(self, run_ids: Sequence[str]) -> None:
        self._transport.run(self._delete_runs(run_ids))

    async def adelete_for_runs(self, run_ids: Sequence[str]) -> None:
        await self._transport.arun(self._delete_runs(run_ids))

    def copy_thread(self, source_thread_id: str, target_thread_id: str) -> None:
        self._transport.call(self._copy_request(source_thread_id, target_thread_id))

    async def acopy_thread(self, source_thread_id: str, target_thread_id: str) -> None:
        await self._transport.acall(self._copy_request(source_thread_id, target_thread_id))

    def _config_of(self, config: RunnableConfig, checkpoint: Checkpoint) -> RunnableConfig:
        user = self._binding.user_of(config)
        return self._binding.config(user, thread_of(config), codec.namespace_of(config), checkpoint["id"])

    def _put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> Future[None]:
        request = self._put_request(config)
        codec.add_checkpoint(request, self.serde, config, checkpoint, metadata, new_versions)
        return self._outbox.put(thread_of(config), request)

    def _put_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str
    ) -> Future[None]:
        request = self._put_request(config)
        codec.add_writes(request, self.serde, config, writes, task_id, task_path)
        return self._outbox.put(thread_of(config), request)

    def _put_request(self, config: RunnableConfig) -> pb.BatchPutCheckpointsRequest:
        user = self._binding.user_of(config)
        request = pb.BatchPutCheckpointsRequest(user=user, generation=generation_of(config, user))
        request.MergeFrom(self._retention)
        return request

    def _get(self, config: RunnableConfig) -> Steps[CheckpointTuple | None]:
        user = self._binding.user_of(config)
        try:
            reply = yield build(
                pb.GetCheckpointRequest,
                user=user,
                thread=thread_of(config),
                namespace=codec.namespace_of(config),
                id=codec.id_of(config),
            )
        except NotFoundError as absent:
            fence(config, user, int(absent.metadata["generation"]))
            return None
        fence(config, user, reply.generation)
        return codec.read_checkpoint(self.serde, self._binding, user, reply.saved)

    def _list_request(
        self,
        config: RunnableConfig | None,
        filter: dict[str, Any] | None,
        before: RunnableConfig | None,
        limit: int | None,
    ) -> pb.ListCheckpointsRequest:
        return build(
            pb.ListCheckpointsRequest,
            user=self._binding.user_of(config),
            thread=thread_of(config),
            namespace=configurable(config).get("checkpoint_ns"),
            id=codec.id_of(config),
            before=codec.id_of(before),
            filter=filter or None,
            limit=limit,
        )

    def _next_page(self, request: pb.ListCheckpointsRequest) -> Steps[Sequence[CheckpointTuple]]:
        reply = yield request
        request.page_token = reply.next_page_token
        return [codec.read_checkpoint(self.serde, self._binding, request.user, saved) for saved in reply.checkpoints]

    def _history(self, config: RunnableConfig, channels: Sequence[str]) -> Steps[dict[str, DeltaChannelHistory]]:
        histories = {channel: DeltaChannelHistory(writes=[]) for channel in channels}
        if not codec.id_of(config):
            if not (latest := (yield from self._get(config))):
                return histories
            config = latest.config
        request = build(
            pb.ListChannelHistoryRequest,
            user=self._binding.user_of(config),
            thread=thread_of(config),
            namespace=codec.namespace_of(config),
            checkpoint_id=codec.id_of(config),
            channels=channels,
        )
        while True:
            reply = yield request
            for step in reply.steps:
                for channel, seed in codec.read_values(self.serde, step.seeds).items():
                    histories[channel]["seed"] = seed
                for write in codec.read_writes(self.serde, step.writes):
                    histories[write[1]]["writes"].append(write)
            if not reply.next_page_token:
                return histories
            request.page_token = reply.next_page_token

    def _prune(self, thread_ids: Sequence[str], strategy: str) -> Steps[None]:
        if strategy not in _STRATEGIES:
            raise invalid("strategy", f"want one of {', '.join(_STRATEGIES)}, not {strategy!r}")
        user = self._binding.user_of(None)
        for threads in _batches("thread_ids", thread_ids):
            yield build(pb.PruneThreadsRequest, user=user, threads=threads, keep_none=strategy == "delete")

    def _delete_runs(self, run_ids: Sequence[str]) -> Steps[None]:
        user = self._binding.user_of(None)
        for runs in _batches("run_ids", run_ids):
            yield build(pb.DeleteRunCheckpointsRequest, user=user, run_ids=runs)

    def _copy_request(self, source: str, target: str) -> pb.CopyThreadRequest:
        return build(pb.CopyThreadRequest, user=self._binding.user_of(None), source=str(source), target=str(target))


def _batches(field: str, ids: Sequence[str]) -> list[list[str]]:
    if isinstance(ids, str):
        raise invalid(field, "want a list of ids, not one id")
    names = [str(name) for name in ids]
    return [names[start : start + _MAX_NAMES] for start in range(0, len(names), _MAX_NAMES)]
