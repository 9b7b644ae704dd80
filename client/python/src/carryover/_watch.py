"""Follows a conversation across broken connections."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Generator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc

from carryover._codec import build, read
from carryover._errors import OverloadedError, UnavailableError, translate
from carryover._proto.episodic_pb2 import WatchEventsRequest
from carryover._transport import Transport
from carryover._types.events import Change

_RECONNECT_PAUSE = 0.2


class Watch:
    def __init__(self, transport: Transport, user: str, conversation: str, after_seq: int | None, cursor: str) -> None:
        self._transport = transport
        self._request = build(
            WatchEventsRequest, user=user, conversation=conversation, after_seq=after_seq, cursor=cursor
        )
        self._stream: Any = None
        self._begun = False
        self._stopped = threading.Event()

    def changes(self) -> Generator[Change, None, None]:
        try:
            while change := self._next():
                yield change
        finally:
            self._stop()

    async def achanges(self) -> AsyncGenerator[Change, None]:
        # A thread of its own, since a quiet watch would hold one of the loop's few for good.
        reader = ThreadPoolExecutor(1, "carryover-watch")
        try:
            while change := await asyncio.wrap_future(reader.submit(self._next)):
                yield change
        finally:
            self._stop()
            reader.shutdown(wait=False)

    def _next(self) -> Change | None:
        while not self._stopped.is_set():
            if self._stream is None:
                self._stream = self._transport.stream(self._request)
                continue  # to notice a stop that came as it opened
            try:
                message = next(self._stream, None)
            except grpc.RpcError as failure:
                self._recover(failure)
                continue
            if message is None:
                break
            self._begun, self._request.cursor = True, message.cursor
            if message.WhichOneof("change"):
                return read(Change, message)
        self._stop()
        return None

    def _recover(self, failure: grpc.RpcError) -> None:
        error = translate(failure, self._transport.address)
        delay = error.retry_after if isinstance(error, OverloadedError) else None
        # A server that was never there is not waited for.
        if not (delay or (self._begun and isinstance(error, UnavailableError))):
            raise error from None
        self._stream = None
        self._stopped.wait(delay.total_seconds() if delay else _RECONNECT_PAUSE)

    def _stop(self) -> None:
        self._stopped.set()
        if (stream := self._stream) is not None:
            stream.cancel()
