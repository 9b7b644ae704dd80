import asyncio
import pickle
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

import carryover
from carryover import Event


def test_settings_come_from_the_environment(sqlite_server, user, monkeypatch):
    monkeypatch.setenv("CARRYOVER_GRPC_ADDR", sqlite_server.address)
    monkeypatch.setenv("CARRYOVER_API_KEY", sqlite_server.key + "\n")
    with carryover.Client() as client:
        assert client.append(user, "c", "Hello").appended == 1
        assert sqlite_server.key not in repr(client)


def test_a_mistake_in_the_settings_is_named():
    with pytest.raises(carryover.UnauthenticatedError, match="CARRYOVER_API_KEY"):
        carryover.Client()
    with pytest.raises(ValueError, match="gRPC address"):
        carryover.Client("http://127.0.0.1:0", "key")


def test_errors_have_a_class_a_reason_and_metadata(sqlite_server, user):
    client = sqlite_server.client()
    client.append(user, "c", "Hello")
    with pytest.raises(carryover.ConflictError) as caught:
        client.append(user, "c", "Again", expected_seq=0)
    error = pickle.loads(pickle.dumps(caught.value))  # as a worker process would hand it back
    assert (error.reason, error.metadata) == ("SEQUENCE_CHANGED", {"last_seq": "1"})

    with pytest.raises(carryover.InvalidArgumentError) as caught:
        client.append("", "c", "Hello")
    assert caught.value.metadata == {"field": "user"}
    with pytest.raises(carryover.NotFoundError):
        client.get_fact(user, "unknown")
    with pytest.raises(carryover.UnauthenticatedError):
        carryover.Client(sqlite_server.address, "wrong").recall(user)


def test_a_write_whose_reply_is_lost_is_retried_and_acts_once(proxy, proxied, user):
    proxy.lose_next_reply = True
    assert proxied.append(user, "c", "Once").appended == 1
    assert not proxy.lose_next_reply
    assert [event.text for event in proxied.list_events(user, "c")] == ["Once"]


async def test_an_async_write_whose_reply_is_lost_acts_once(proxy, sqlite_server, user):
    async with carryover.AsyncClient(proxy.address, sqlite_server.key) as client:
        proxy.lose_next_reply = True
        assert (await client.append(user, "c", "Once")).appended == 1
        assert not proxy.lose_next_reply
        assert [event.text async for event in client.list_events(user, "c")] == ["Once"]


def test_beginning_an_effect_is_never_retried(proxy, proxied, user):
    proxy.lose_next_reply = True
    with pytest.raises(carryover.UnavailableError):
        proxied.begin_effect(user, "c", "refund")
    assert [effect.status for effect in proxied.list_effects(user)] == ["started"]


async def test_a_rate_limit_is_waited_out_even_by_a_call_that_is_never_retried(sqlite_server, user):
    limited = sqlite_server.client().create_key("agent")
    sqlite_server.client().update_key(limited.key.id, rate_limit=carryover.RateLimit(calls_per_minute=300, burst=1))
    blocking, awaiting = (
        kind(sqlite_server.address, limited.secret) for kind in (carryover.Client, carryover.AsyncClient)
    )
    for n in range(2):
        assert blocking.begin_effect(user, "c", f"refund/{n}")
        assert await awaiting.begin_effect(user, "c", f"mail/{n}")


def test_a_watch_waits_out_a_rate_limit(sqlite_server, user):
    limit = carryover.RateLimit(calls_per_minute=60, burst=1)
    client = carryover.Client(
        sqlite_server.address, sqlite_server.client().create_key("agent", rate_limit=limit).secret
    )
    client.append(user, "c", "Hello")
    assert next(client.watch(user, "c", after_seq=0)).event.text == "Hello"


def test_a_silent_server_runs_into_the_deadline(proxy, proxied, user):
    proxied.recall(user)
    proxy.silent = True
    with pytest.raises(carryover.DeadlineExceededError):
        proxied.with_timeout(0.1).recall(user)


def test_an_absent_server_is_named(unreachable, user):
    with pytest.raises(carryover.UnavailableError, match=r"Carryover at 127\.0\.0\.1:"):
        unreachable.recall(user)


async def test_an_async_call_can_be_cancelled(proxy, sqlite_server, user):
    proxy.silent = True
    async with carryover.AsyncClient(proxy.address, sqlite_server.key) as client:
        with pytest.raises(TimeoutError) as caught:
            await asyncio.wait_for(client.recall(user), 0.1)
    assert not isinstance(caught.value, carryover.CarryoverError)


def test_event_loops_on_several_threads_share_a_client(sqlite_server, user):
    client = carryover.AsyncClient(sqlite_server.address, sqlite_server.key)
    with ThreadPoolExecutor(4) as threads:
        replies = threads.map(lambda n: asyncio.run(client.append(user, "c", f"Turn {n}")), range(12))
        assert sorted(reply.last_seq for reply in replies) == list(range(1, 13))


def test_a_payload_past_grpcs_default_limit_comes_back(client, user):
    payload = bytes(range(256)) * (20 << 10)
    client.append(user, "c", Event("tool", payload=payload))
    assert [event.payload == payload for event in client.list_events(user, "c")] == [True]
    client.erase_user(user)


def test_tls(own_server, user, tmp_path, monkeypatch):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    issue = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*issue.split(), "-out", cert, "-keyout", key], check=True, capture_output=True)
    server = own_server("--tls-cert", cert, "--tls-key", key, "--model", "none")

    assert server.client(tls_ca=cert).append(user, "c", "Hello").appended == 1
    for untrusting in (server.client(), server.client(tls=True)):
        with pytest.raises(carryover.UnavailableError):
            untrusting.begin_effect(user, "c", "refund")
    monkeypatch.setenv("CARRYOVER_TLS_CA", str(cert))
    assert server.client().get_conversation(user, "c").last_seq == 1
