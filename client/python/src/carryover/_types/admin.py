from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, kw_only=True)
class Policy:
    version: int
    yaml: str
    actor: str
    create_time: datetime | None
