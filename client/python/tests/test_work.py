from datetime import timedelta

import pytest

import carryover
from carryover import Authority, Manifest, Step


async def test_state_is_written_under_a_revision(async_client, user):
    assert await async_client.get_state(user, "cart") is None
    manifest = Manifest(ttl=timedelta(hours=1), replay="refresh")
    revision = await async_client.put_state(user, "cart", "tea", revision=0, manifest=manifest)
    with pytest.raises(carryover.ConflictError):
        await async_client.put_state(user, "cart", "coffee", revision=0)

    entry = await async_client.get_state(user, "cart")
    assert (entry.value, entry.revision, entry.manifest.replay) == ("tea", revision, "refresh")
    assert entry.expire_time - entry.update_time == entry.manifest.ttl == manifest.ttl
    await async_client.delete_state(user, "cart", revision=revision)
    assert await async_client.get_state(user, "cart") is None


def test_a_task_moves_between_conversations(client, user):
    task = client.put_task(user, "monday", "Trip", [Step("Pick dates", done=True), Step("Book")])
    assert client.get_task(user, task.id) == task
    taken = client.take_over_task(user, "tuesday", task.id, revision=task.revision)
    with pytest.raises(carryover.ConflictError):
        client.put_task(user, "monday", "Trip", id=task.id)
    client.put_task(user, "tuesday", taken.title, taken.steps, id=task.id, status="done")
    assert [done.steps for done in client.list_tasks(user, status="done")] == [task.steps]


def test_an_approval_is_claimed_once(client, user):
    authority = Authority("v1", "role=owner")
    approval = client.request_approval(user, "c", "Refund 1042", authority, state=b"paused")
    assert not client.claim_approval(user, approval.id, authority)
    client.decide_approval(user, approval.id, grant=True)
    assert (claim := client.claim_approval(user, approval.id, authority)) and claim.state == b"paused"
    assert not client.claim_approval(user, approval.id, authority)
    assert [listed.status for listed in client.list_approvals(user)] == ["claimed"]


def test_an_effect_goes_ahead_once(client, user):
    assert client.begin_effect(user, "c", "refund")
    assert not client.begin_effect(user, "c", "refund")
    client.abandon_effect(user, "refund")
    assert client.begin_effect(user, "c", "refund")
    client.complete_effect(user, "refund", "receipt 7")
    assert client.begin_effect(user, "c", "refund") == carryover.Begun(status="done", result="receipt 7")


def test_documents(client, user):
    value = {"title": "Sourdough bread", "year": 2**62, "note": "half \ud83d of an emoji"}
    revision = client.put_document(user, ["notes", "food"], "bread", value, index_paths=["title"])
    client.put_document(user, ["notes", "cars"], "tyres", {"title": "Winter tyres", "year": 1})
    document = client.get_document(user, ["notes", "food"], "bread")
    assert (document.value, document.revision) == (value, revision)

    assert [match.document.key for match in client.search_documents(user, ["notes"], "bread", limit=1)] == ["bread"]
    assert [match.document.key for match in client.search_documents(user, filter={"year": 1})] == ["tyres"]
    assert client.list_namespaces(user) == [("notes", "cars"), ("notes", "food")]
    client.delete_document(user, ["notes", "food"], "bread")
    assert client.get_document(user, ["notes", "food"], "bread") is None


def test_a_search_gathers_more_than_one_answer_holds(sqlite_server, user):
    client = sqlite_server.client()
    for key in "abc":
        client.put_document(user, ["large"], key, "x" * (2 << 20), unindexed=True)
    assert [match.document.key for match in client.search_documents(user, limit=None)] == ["c", "b", "a"]
    assert len(client.search_documents(user, limit=2)) == 2
    client.erase_user(user)
