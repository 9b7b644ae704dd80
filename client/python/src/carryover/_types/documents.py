from dataclasses import dataclass
from datetime import datetime
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Document:
    """A JSON value under a namespace and a key. The answer to a put leaves the value out."""

    namespace: tuple[str, ...]
    key: str
    value: Any
    revision: int
    create_time: datetime
    update_time: datetime
    expire_time: datetime | None


@dataclass(frozen=True, kw_only=True)
class DocumentMatch:
    document: Document
    score: float | None
