import contextlib
import os
import secrets

import pytest
from offline_claude import offline_claude

import carryover
from harness import NoPostgresError, Server, build_binary, lend_postgres, new_database, reserved_address
from proxy import Proxy


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _unskipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _unskipped((yield))


def _unskipped(report):
    """In CI a green run means that everything ran."""
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"CI leaves out no test: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def _no_real_server(monkeypatch):
    """Keeps a client with default settings away from a developer's own server."""
    monkeypatch.setenv("CARRYOVER_GRPC_ADDR", "127.0.0.1:0")
    for name in ("API_KEY", "TLS", "TLS_CA", "TLS_CLIENT_CERT", "TLS_CLIENT_KEY"):
        monkeypatch.delenv(f"CARRYOVER_{name}", raising=False)


@pytest.fixture(scope="session")
def binary(tmp_path_factory):
    return build_binary(tmp_path_factory.mktemp("binary"))


@pytest.fixture(scope="session")
def postgres():
    try:
        with lend_postgres() as url:
            yield url
    except NoPostgresError as error:
        pytest.skip(f"left out for want of PostgreSQL with pgvector: {error}")


@pytest.fixture(scope="session")
def sqlite_server(binary, tmp_path_factory):
    """For a test in which the database makes no difference."""
    with Server(binary, tmp_path_factory.mktemp("sqlite")) as server:
        yield server


@pytest.fixture(scope="session")
def postgres_server(binary, postgres, tmp_path_factory):
    with new_database(postgres) as url, Server(binary, tmp_path_factory.mktemp("postgres"), url) as server:
        yield server


@pytest.fixture(params=["sqlite", "postgres"])
def server(request):
    """The shared server on each database in turn. A test may restart it, or kill it and leave it dead."""
    server = request.getfixturevalue(f"{request.param}_server")
    yield server
    if server.process.poll() is not None:
        server.start()


@pytest.fixture
def own_server(binary, tmp_path):
    """Starts a server on SQLite for this test alone, with the flags given."""
    with contextlib.ExitStack() as stack:
        yield lambda *flags: stack.enter_context(Server(binary, tmp_path, flags=flags))


@pytest.fixture
def client(server):
    with server.client() as client:
        yield client


@pytest.fixture
async def async_client(server):
    async with carryover.AsyncClient(server.address, server.key) as client:
        yield client


@pytest.fixture
def user():
    return f"user-{secrets.token_hex(8)}"


@pytest.fixture
def proxy(sqlite_server):
    with Proxy(sqlite_server.address) as proxy:
        yield proxy


@pytest.fixture
def proxied(proxy, sqlite_server):
    """A client whose connection goes through the proxy."""
    with carryover.Client(proxy.address, sqlite_server.key) as client:
        yield client


@pytest.fixture
def unreachable():
    """A client of a port that is ours, and on which nothing listens."""
    with reserved_address() as address, carryover.Client(address, "any-key") as client:
        yield client


@pytest.fixture
def bare_environment(monkeypatch, tmp_path):
    """Keeps a developer's own keys, providers and settings from a framework and the programs that it starts."""
    for name in os.environ.keys() - {"PATH", "TMPDIR", "LD_LIBRARY_PATH", "PYTEST_CURRENT_TEST", "CI"}:
        monkeypatch.delenv(name)
    monkeypatch.setenv("CARRYOVER_GRPC_ADDR", "127.0.0.1:0")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def claude(bare_environment):
    with offline_claude("Noted.") as claude:
        yield claude
