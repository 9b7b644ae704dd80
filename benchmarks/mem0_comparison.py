"""Measure Carryover beside mem0 on LoCoMo, in one run, on the same PostgreSQL and the same model.

    pip install -r benchmarks/requirements-mem0.txt ./client/python
    python benchmarks/mem0_comparison.py locomo10.json --postgres postgres://localhost/postgres

It makes databases of its own on that server, and drops them at the end. docs/eval.md has the method.
"""

import argparse
import http.client
import importlib
import importlib.metadata
import importlib.util
import itertools
import json
import os
import secrets
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Protocol
from urllib.parse import parse_qs, urlsplit

import psycopg  # type: ignore[import-not-found, unused-ignore]

import carryover

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
DIMENSIONS = 384
DEPTH = 10
WARM_UP = "What is new?"

# A user, an event or a question, as a suite has it.
Record = dict[str, Any]


class Contender(Protocol):
    def add(self, user: str, session: list[Record]) -> None: ...

    def pending(self, user: str) -> int:
        """Counts the events that were added and are not yet embedded and digested."""

    def search(self, user: str, question: Record, *, turns_only: bool) -> list[str]:
        """Returns the ids of the turns that the best memories cite."""


class Mem0:
    """mem0 in this process, with its defaults but for the model and the store. It calls no LLM with infer=False."""

    def __init__(self, database: str, folder: Path) -> None:
        # mem0 reads these as it is imported.
        os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=str(folder), HF_HUB_DISABLE_TELEMETRY="1")
        self.memory = importlib.import_module("mem0").Memory.from_config(
            {
                "embedder": {"provider": "huggingface", "config": {"model": cached_model()}},
                "vector_store": {
                    "provider": "pgvector",
                    "config": {"connection_string": database, "embedding_model_dims": DIMENSIONS},
                },
                "llm": {"provider": "openai", "config": {"api_key": "unused"}},
            }
        )
        self.turns: dict[str, str] = {}

    def add(self, user: str, session: list[Record]) -> None:
        # It ranks by the text alone, so the speaker's name goes there.
        messages = [
            {"role": e["role"], "content": f"{e['speaker']}: {e['text']}" if "speaker" in e else e["text"]}
            for e in session
        ]
        added = self.memory.add(messages, user_id=user, infer=False)["results"]
        self.turns.update((memory["id"], event["id"]) for memory, event in zip(added, session, strict=True))

    def pending(self, user: str) -> int:
        return 0

    def search(self, user: str, question: Record, *, turns_only: bool) -> list[str]:
        found = self.memory.search(question["text"], filters={"user_id": user}, top_k=DEPTH)["results"]
        return [self.turns[memory["id"]] for memory in found]

    def close(self) -> None:
        self.memory.vector_store.connection_pool.close()


def cached_model() -> str:
    """Returns the model's folder, and goes to the network only if it has never been downloaded."""
    download = importlib.import_module("huggingface_hub").snapshot_download
    files = ["*.json", "vocab.txt", "model.safetensors"]
    try:
        return str(download(MODEL, allow_patterns=files, local_files_only=True))
    except OSError:
        return str(download(MODEL, allow_patterns=files))


@dataclass(frozen=True)
class Server:
    grpc: str
    http: str
    key: str


class OverGRPC:
    """Carryover through its Python client."""

    def __init__(self, server: Server) -> None:
        self.client = carryover.Client(server.grpc, server.key, tls=False)

    def add(self, user: str, session: list[Record]) -> None:
        events = [
            carryover.Event(
                e["role"], e["text"], id=e["id"], speaker=e.get("speaker", ""), time=datetime.fromisoformat(e["time"])
            )
            for e in session
        ]
        self.client.append(user, session[0]["conversation"], events)

    def pending(self, user: str) -> int:
        return self.client.recall(user, limit=0).pending_events

    def search(self, user: str, question: Record, *, turns_only: bool) -> list[str]:
        now = datetime.fromisoformat(question["time"])
        found = self.client.recall(
            user, question["text"], limit=DEPTH, now=now, tiers=["episodic"] if turns_only else []
        )
        if found.words_only:
            raise SystemExit("Carryover's model did not load")
        return [evidence.event_id for item in found.items for evidence in item.evidence]

    def close(self) -> None:
        self.client.close()


class OverJSON:
    """Carryover through the standard library, on one connection."""

    def __init__(self, server: Server) -> None:
        self.connection = http.client.HTTPConnection(server.http, timeout=60)
        self.headers = {"Authorization": f"Bearer {server.key}", "Content-Type": "application/json"}
        self.last_used = 0.0

    def post(self, path: str, **body: Any) -> Any:
        if time.monotonic() - self.last_used > 10:  # the server may have dropped an idle connection
            self.connection.close()
        self.connection.request("POST", path, json.dumps(body).encode(), self.headers)
        response = self.connection.getresponse()
        answer = json.load(response)
        self.last_used = time.monotonic()
        if response.status != http.client.OK:
            raise SystemExit(f"{path} answered {response.status}: {answer}")
        return answer

    def add(self, user: str, session: list[Record]) -> None:
        events = [{name: e.get(name, "") for name in ("id", "role", "speaker", "text", "time")} for e in session]
        self.post("/v1/events:append", user=user, conversation=session[0]["conversation"], events=events)

    def pending(self, user: str) -> int:
        return int(self.post("/v1/recall", user=user, limit=0).get("pendingEvents", 0))

    def search(self, user: str, question: Record, *, turns_only: bool) -> list[str]:
        tiers = ["TIER_EPISODIC"] if turns_only else []
        found = self.post(
            "/v1/recall", user=user, query=question["text"], limit=DEPTH, now=question["time"], tiers=tiers
        )
        if found.get("wordsOnly"):
            raise SystemExit("Carryover's model did not load")
        return [evidence["eventId"] for item in found.get("items", []) for evidence in item.get("evidence", [])]

    def close(self) -> None:
        self.connection.close()


@contextmanager
def new_database(server_url: str) -> Iterator[str]:
    name = f"carryover_comparison_{secrets.token_hex(6)}"
    url = urlsplit(server_url)
    with psycopg.connect(server_url, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name} ENCODING 'UTF8' TEMPLATE template0".encode())
        try:
            yield f"{url.scheme}://{url.netloc}/{name}?{url.query}"
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)".encode())


@contextmanager
def serve(binary: str, folder: Path, database: str) -> Iterator[Server]:
    """Runs a server with default settings, on PostgreSQL or, with no database, on SQLite."""
    key, log = secrets.token_hex(16), folder / "log"
    command = [binary, "serve", "--grpc-addr=127.0.0.1:0", "--http-addr=127.0.0.1:0", "--log-format=json"]
    settings = {"CARRYOVER_ADMIN_KEY": key, "CARRYOVER_DATA": str(folder / "data"), "CARRYOVER_DATABASE_URL": database}
    with log.open("w") as stderr, subprocess.Popen(command, env=os.environ | settings, stderr=stderr) as process:
        try:
            while not (ready := [line for line in log.read_text().split("\n")[:-1] if '"msg":"ready"' in line]):
                if process.poll() is not None:
                    raise SystemExit(f"the server did not start:\n{log.read_text()}")
                time.sleep(0.1)
            addresses = json.loads(ready[0])
            yield Server(addresses["grpc"], addresses["http"], key)
        finally:
            process.terminate()


@dataclass
class Entrant:
    """A contender, and what has been measured of it so far."""

    system: str
    database: str
    transport: str
    contender: Contender
    ingest_seconds: float = 0
    recall_ms: list[float] = field(default_factory=list)
    shares_found: list[float] = field(default_factory=list)
    cold_ms: float | None = None

    def ingest(self, users: list[Record]) -> None:
        start = time.perf_counter()
        for user in users:
            for _, session in itertools.groupby(user["events"], lambda event: event["conversation"]):
                self.contender.add(user["user"], list(session))
        for user in users:
            while self.contender.pending(user["user"]):
                time.sleep(0.1)
        self.ingest_seconds = time.perf_counter() - start

    def ask(self, user: Record) -> None:
        name, questions = user["user"], user["questions"]
        self.contender.search(name, questions[0] | {"text": WARM_UP}, turns_only=False)
        answers = []
        for question in questions:
            start = time.perf_counter()
            answers.append(self.contender.search(name, question, turns_only=False))
            self.recall_ms.append((time.perf_counter() - start) * 1000)
        # A default recall, which is what is timed, has facts too. R@10 is over turns, which are all that mem0 holds.
        if not isinstance(self.contender, Mem0):
            answers = [self.contender.search(name, question, turns_only=True) for question in questions]
        for question, ids in zip(questions, answers, strict=True):
            self.shares_found.append(len(set(question["evidence"]) & set(ids[:DEPTH])) / len(question["evidence"]))


@dataclass(frozen=True)
class Figures:
    system: str
    database: str
    transport: str
    recall_at_10: float
    recall_p50_ms: float
    recall_p95_ms: float
    events_a_second: float
    cold_p50_ms: float | None

    @classmethod
    def of(cls, e: Entrant, events: int) -> "Figures":
        p50, p95 = statistics.median(e.recall_ms), sorted(e.recall_ms)[len(e.recall_ms) * 95 // 100]
        found = statistics.mean(e.shares_found)
        return cls(e.system, e.database, e.transport, found, p50, p95, events / e.ingest_seconds, e.cold_ms)


def enter_all(stack: ExitStack, binary: str, postgres: str) -> list[Entrant]:
    """Starts mem0, and then a Carryover for each database and transport, each with a store of its own."""

    def folder() -> Path:
        return Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="carryover-comparison-")))

    mem0 = stack.enter_context(closing(Mem0(stack.enter_context(new_database(postgres)), folder())))
    entrants = [Entrant("mem0", "postgres", "in process", mem0)]
    for database, transport in itertools.product(("postgres", "sqlite"), ("gRPC", "JSON")):
        url = stack.enter_context(new_database(postgres)) if database == "postgres" else ""
        server = stack.enter_context(serve(binary, folder(), url))
        client = OverGRPC(server) if transport == "gRPC" else OverJSON(server)
        stack.callback(client.close)
        entrants.append(Entrant("Carryover", database, transport, client))
    return entrants


def run(binary: str, *arguments: str) -> str:
    result = subprocess.run([binary, *arguments], stdout=subprocess.PIPE, encoding="utf-8", check=False)
    if result.returncode:
        raise SystemExit(result.returncode)  # it has said why
    return result.stdout


def measure_cold(entrants: list[Entrant], binary: str, postgres: str, records: int) -> None:
    bench = ["bench", "--json", f"--sizes={records}", "--users=0", "--samples=1"]
    with new_database(postgres) as url:
        reports = [json.loads(run(binary, *bench, *place)) for place in ([f"--database-url={url}"], [])]
    cold = {
        (report["database"], result["transport"]): result["p50"]
        for report in reports
        for result in report["results"]
        if result["operation"] == "cold recall"
    }
    for entrant in entrants:
        entrant.cold_ms = cold.get((entrant.database, entrant.transport))


def print_table(figures: list[Figures], cold_records: int) -> None:
    mem0 = figures[0]
    header = ["SYSTEM", "DATABASE", "OVER", "R@10", "RECALL P50", "P95", "INGEST", f"COLD P50 AT {cold_records}"]
    rows = [header] + [
        [
            f.system,
            f.database,
            f.transport,
            f"{f.recall_at_10:.3f}",
            f"{f.recall_p50_ms:.1f} ms ({mem0.recall_p50_ms / f.recall_p50_ms:.1f}x)",
            f"{f.recall_p95_ms:.1f} ms",
            f"{f.events_a_second:.0f} events/s ({f.events_a_second / mem0.events_a_second:.1f}x)",
            f"{f.cold_p50_ms:.1f} ms ({mem0.recall_p50_ms / f.cold_p50_ms:.1f}x)" if f.cold_p50_ms else "-",
        ]
        for f in figures
    ]
    columns = len(header) if cold_records else len(header) - 1
    widths = [max(len(row[i]) for row in rows) for i in range(columns)]
    for row in rows:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=False)).rstrip())
    print("\nIn brackets is how many times faster than mem0. A cold recall is set beside mem0's warm one.")


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", help="locomo10.json, or a suite with questions")
    parser.add_argument("--postgres", required=True, metavar="URL", help="a server with pgvector, as a superuser")
    parser.add_argument("--binary", default="carryover", help="the carryover program (default: the one on the PATH)")
    parser.add_argument("--users", type=int, default=0, help="use only the first so many users")
    parser.add_argument("--cold-records", type=int, default=10_000, help="the cold scope's size; 0 leaves it out")
    parser.add_argument("--json", action="store_true", help="print JSON")
    args = parser.parse_args()
    url = urlsplit(args.postgres)
    if url.scheme not in ("postgres", "postgresql") or {"dbname", "database"} & set(parse_qs(url.query)):
        parser.error("--postgres wants a URL with the database in its path, such as postgres://localhost/postgres")
    if not shutil.which(args.binary):
        parser.error(f"there is no program {args.binary}: build it, and give its path to --binary")
    if min(args.users, args.cold_records) < 0:
        parser.error("--users and --cold-records cannot be negative")
    if importlib.util.find_spec("spacy") and not importlib.util.find_spec("en_core_web_sm"):
        parser.error("mem0 would download spaCy's model while it is timed: python -m spacy download en_core_web_sm")
    return args


def main() -> None:
    args = parse_arguments()
    for name in [name for name in os.environ if name.startswith("CARRYOVER_")]:
        del os.environ[name]  # they would change the settings, or point at real data
    lines = run(args.binary, "eval", "--convert", f"--max-users={args.users}", "--", args.file).split("\n")[:-1]
    users = [user for user in map(json.loads, lines) if "questions" in user]
    if not users:
        raise SystemExit(f"{args.file} has no questions")

    with ExitStack() as stack:
        entrants = enter_all(stack, args.binary, args.postgres)
        warm_up = {"text": WARM_UP, "time": users[0]["events"][0]["time"]}
        for entrant in entrants:  # well before their turn, since a recall has Carryover slow its ingest for a while
            entrant.contender.search("nobody", warm_up, turns_only=False)
        for entrant in entrants:
            note(f"loading {entrant.system}, {entrant.database}, {entrant.transport}")
            entrant.ingest(users)
        for user in users:  # they take turns, so that all meet the same machine
            note(f"asking about {user['user']}")
            for entrant in entrants:
                entrant.ask(user)
    if args.cold_records:
        note(f"loading {args.cold_records} records for the cold recalls")
        measure_cold(entrants, args.binary, args.postgres, args.cold_records)

    events, questions = (sum(len(user[part]) for user in users) for part in ("events", "questions"))
    figures = [Figures.of(entrant, events) for entrant in entrants]
    mem0 = f"{importlib.metadata.version('mem0ai')} {'with' if importlib.util.find_spec('spacy') else 'without'} spaCy"
    if args.json:
        about = {"users": len(users), "events": events, "questions": questions, "model": MODEL, "mem0": mem0}
        print(json.dumps(about | {"cold_records": args.cold_records, "figures": list(map(asdict, figures))}, indent=2))
    else:
        print(f"Users: {len(users)}, events: {events}, questions: {questions}. Model {MODEL}, mem0 {mem0}.\n")
        print_table(figures, args.cold_records)


if __name__ == "__main__":
    try:
        main()
    except psycopg.Error as error:
        sys.exit(f"PostgreSQL: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
