"""Carries requests to the server, for blocking and for async callers.

An operation is written once, as a generator that yields requests and is sent
their replies. `Transport.run` and `Transport.arun` drive it.
"""

import asyncio
import contextlib
import copy
import functools
import random
import secrets
import time
from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, Self, TypeAlias, TypeVar

import grpc
from google.protobuf import message_factory
from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message

from carryover._errors import CarryoverError, OverloadedError, UnavailableError, translate

T = TypeVar("T")
Steps: TypeAlias = Generator[Message, Any, T]

DEFAULT_TIMEOUT = 60.0
WAIT_TIMEOUT = 660.0  # the server's own limit on a call that waits
_RETRY_PAUSES = (0.1, 0.4, 1.0)
_CHANNEL_OPTIONS = (
    ("grpc.max_receive_message_length", 128 << 20),
    # A restarted server must be found again within the retry pauses.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 500),
    ("grpc.use_local_subchannel_pool", 1),
    # Without pings, a watch would never notice a peer that has vanished.
    ("grpc.keepalive_time_ms", 30_000),
    ("grpc.http2.max_pings_without_data", 0),
)


@dataclass(frozen=True)
class _Method:
    path: str
    reply: type[Message]
    repeatable: bool


@functools.cache
def _method(request: Descriptor) -> _Method:
    """Finds the RPC that takes this type of request. Each has its own."""
    for service in request.file.services_by_name.values():
        for method in service.methods:
            if method.input_type is request:
                repeatable = "request_id" in request.fields_by_name or bool(method.GetOptions().idempotency_level)
                reply = message_factory.GetMessageClass(method.output_type)
                return _Method(f"/{service.full_name}/{method.name}", reply, repeatable)
    raise TypeError(f"no RPC takes a {request.name}")


class _Attempts:
    """The tries of one call, which share a deadline and a request id."""

    def __init__(self, request: Any, timeout: float | None, address: str, waited: float = 0) -> None:
        if hasattr(request, "request_id") and not request.request_id:
            request.request_id = secrets.token_urlsafe(16)
        if timeout is None:
            timeout = WAIT_TIMEOUT if getattr(request, "wait", False) else DEFAULT_TIMEOUT
        self._address = address
        self._deadline = time.monotonic() + timeout - waited
        self._pauses = iter(_RETRY_PAUSES if _method(request.DESCRIPTOR).repeatable else ())

    def time_left(self) -> float:
        return self._deadline - time.monotonic()

    def pause_after(self, failure: grpc.RpcError) -> float:
        """Says how long to wait before the next try, or raises if there is to be none."""
        error = translate(failure, self._address)
        pause = None
        if isinstance(error, UnavailableError):
            pause = next(self._pauses, None)
        elif isinstance(error, OverloadedError) and error.retry_after is not None:
            # A call that was refused with a delay did nothing. Callers who share a key must not come back together.
            pause = error.retry_after.total_seconds() * random.uniform(1, 1.25)
        if pause is None or pause >= self.time_left():
            raise error from None
        return pause


class Transport:
    """One channel, which any thread and any event loop may use. A request without a request id is given one."""

    def __init__(
        self, address: str, key: str, credentials: grpc.ChannelCredentials | None, timeout: float | None
    ) -> None:
        self.address = address
        self._metadata = (("authorization", f"Bearer {key}"),)
        self._timeout = timeout
        # Not grpc.aio, whose channels are bound to one event loop: frameworks mix threads and loops.
        if credentials:
            self._channel = grpc.secure_channel(address, credentials, _CHANNEL_OPTIONS)
        else:
            self._channel = grpc.insecure_channel(address, _CHANNEL_OPTIONS)
        self._unary = functools.cache(functools.partial(_bind, self._channel.unary_unary))

    def with_timeout(self, seconds: float) -> Self:
        """Shares the channel, with another limit on each call."""
        other = copy.copy(self)
        other._timeout = seconds
        return other

    def close(self) -> None:
        self._channel.close()

    def call(self, request: Message, waited: float = 0) -> Any:
        """`waited` is the seconds that the request has spent in a queue, which count towards its deadline."""
        attempts = _Attempts(request, self._timeout, self.address, waited)
        while True:
            try:
                return self._unary(request.DESCRIPTOR)(request, attempts.time_left(), self._metadata)
            except grpc.RpcError as failure:
                time.sleep(attempts.pause_after(failure))

    async def acall(self, request: Message) -> Any:
        attempts = _Attempts(request, self._timeout, self.address)
        while True:
            try:
                return await _reply(
                    self._unary(request.DESCRIPTOR).future(request, attempts.time_left(), self._metadata)
                )
            except grpc.RpcError as failure:
                await asyncio.sleep(attempts.pause_after(failure))

    def run(self, steps: Steps[T]) -> T:
        """Sends each request that steps yields. It gets back the reply, or the error is raised in it."""
        try:
            request = next(steps)
            while True:
                try:
                    reply = self.call(request)
                except CarryoverError as error:
                    request = steps.throw(error)
                else:
                    request = steps.send(reply)
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]

    async def arun(self, steps: Steps[T]) -> T:
        try:
            request = next(steps)
            while True:
                try:
                    reply = await self.acall(request)
                except CarryoverError as error:
                    request = steps.throw(error)
                else:
                    request = steps.send(reply)
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]

    def stream(self, request: Message) -> Any:
        """Opens a stream with no deadline, as an iterator that has a cancel method."""
        return _bind(self._channel.unary_stream, request.DESCRIPTOR)(request, None, self._metadata)


def _bind(bind: Any, request: Descriptor) -> Any:
    method = _method(request)
    return bind(method.path, lambda message: message.SerializeToString(), method.reply.FromString)


async def _reply(call: "grpc.Future[Any]") -> Any:
    loop, done = asyncio.get_running_loop(), asyncio.Event()

    def wake(_: object) -> None:
        with contextlib.suppress(RuntimeError):  # the loop may have closed since the caller was cancelled
            loop.call_soon_threadsafe(done.set)

    call.add_done_callback(wake)
    try:
        await done.wait()
    except asyncio.CancelledError:
        call.cancel()
        raise
    return call.result()
