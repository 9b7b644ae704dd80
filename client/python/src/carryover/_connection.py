"""What the two clients share: their settings, and the decorator that gives each operation both forms."""

import copy
import functools
import os
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeAlias, TypeVar, overload

import grpc

from carryover._errors import UnauthenticatedError
from carryover._transport import Steps, Transport

P = ParamSpec("P")
T = TypeVar("T")
File: TypeAlias = str | os.PathLike[str]

DEFAULT_ADDRESS = "127.0.0.1:7411"
_VARIABLES = tuple(
    f"CARRYOVER_{name}" for name in ("GRPC_ADDR", "API_KEY", "TLS", "TLS_CA", "TLS_CLIENT_CERT", "TLS_CLIENT_KEY")
)


class Connection:
    def __init__(
        self,
        address: str | None = None,
        key: str | None = None,
        *,
        tls: bool | grpc.ChannelCredentials | None = None,
        tls_ca: File | None = None,
        tls_client_cert: File | None = None,
        tls_client_key: File | None = None,
        timeout: float | None = None,
    ) -> None:
        """Connects on first use.

        The address and key default to CARRYOVER_GRPC_ADDR and CARRYOVER_API_KEY, and the TLS settings to
        CARRYOVER_TLS, CARRYOVER_TLS_CA and so on. `tls_ca` names a PEM file to trust, and `tls_client_cert` and
        `tls_client_key` those to show a server that wants mutual TLS; the key may be in the certificate's file.
        Each implies `tls`. `timeout` is the seconds that a call may take, retries included: by default a minute,
        or eleven for one that waits.
        """
        address = address or os.environ.get("CARRYOVER_GRPC_ADDR") or DEFAULT_ADDRESS
        if address.startswith(("http://", "https://")):
            raise ValueError(f"want the server's gRPC address, such as {DEFAULT_ADDRESS}, not the URL {address}")
        key = (os.environ.get("CARRYOVER_API_KEY", "") if key is None else key).strip()
        if not (key and key.isascii() and key.isprintable()):
            raise UnauthenticatedError(
                "no usable key: pass key= or set CARRYOVER_API_KEY; `carryover keys create --role agent` makes one",
                "UNAUTHENTICATED",
            )
        credentials = _credentials(tls, tls_ca, tls_client_cert, tls_client_key)
        self._transport = Transport(address, key, credentials, timeout)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._transport.address!r})"

    def with_timeout(self, seconds: float) -> Self:
        """Returns a client on the same connection, with another limit on each call."""
        other = copy.copy(self)
        other._transport = self._transport.with_timeout(seconds)
        return other


def _credentials(
    tls: bool | grpc.ChannelCredentials | None, ca: File | None, cert: File | None, key: File | None
) -> grpc.ChannelCredentials | None:
    if isinstance(tls, grpc.ChannelCredentials):
        if ca or cert or key:
            raise ValueError("give credentials as tls, or name PEM files, but not both")
        return tls
    if tls is not False:
        ca = ca or os.environ.get("CARRYOVER_TLS_CA")
        cert = cert or os.environ.get("CARRYOVER_TLS_CLIENT_CERT")
        key = key or os.environ.get("CARRYOVER_TLS_CLIENT_KEY")
    if key and not cert:
        raise ValueError("tls_client_key needs tls_client_cert")
    if tls is None:
        tls = os.environ.get("CARRYOVER_TLS", "").lower() not in ("", "0", "f", "false")
    if not (tls or ca or cert):
        return None
    return grpc.ssl_channel_credentials(_read(ca), private_key=_read(key or cert), certificate_chain=_read(cert))


def _read(file: File | None) -> bytes | None:
    return Path(file).read_bytes() if file else None


def transport_of(client: Connection | None) -> Transport:
    """Gives an adapter either client's transport, or the one that the environment describes."""
    return (client or _shared(os.getpid(), *map(os.environ.get, _VARIABLES)))._transport


@functools.lru_cache(maxsize=1)
def _shared(*_settings: object) -> Connection:
    """Spares an adapter that is made for each request a connection of its own."""
    return Connection()


class Blocking(Connection):
    pass


class Awaiting(Connection):
    pass


class operation(Generic[P, T]):
    """Turns a generator of requests into a method that blocks on a Client and is awaited on an AsyncClient."""

    def __init__(self, steps: Callable[Concatenate[Any, P], Steps[T]]) -> None:
        @functools.wraps(steps)
        def blocking(client: Connection, /, *args: P.args, **kwargs: P.kwargs) -> T:
            return client._transport.run(steps(client, *args, **kwargs))

        @functools.wraps(steps)
        async def awaiting(client: Connection, /, *args: P.args, **kwargs: P.kwargs) -> T:
            return await client._transport.arun(steps(client, *args, **kwargs))

        self._blocking, self._awaiting = blocking, awaiting

    @overload
    def __get__(self, client: Blocking, owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, client: Awaiting, owner: type) -> Callable[P, Coroutine[Any, Any, T]]: ...
    def __get__(self, client: Any, owner: type) -> Any:
        return (self._awaiting if issubclass(owner, Awaiting) else self._blocking).__get__(client, owner)
