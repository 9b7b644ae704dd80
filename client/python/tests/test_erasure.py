import pytest

import carryover
from carryover import Event, Space


def test_erasing_a_user_leaves_nothing_and_gives_a_receipt(server, client, user):
    client.append(user, "c", "I breed axolotls.", wait=True)
    rehearsed = client.erase_user(user, dry_run=True)
    assert rehearsed.dry_run and server.tables_holding("axolotl")

    receipt = client.erase_user(user)
    assert receipt.purged and carryover.LayerCount(layer="events", deleted=1, rewritten=0) in receipt.layers
    assert "backups" in [place.kind for place in receipt.beyond_reach]
    assert server.tables_holding("axolotl") == set()
    assert [(entry.id, entry.kind) for entry in client.list_erasures(user=user)] == [(receipt.id, "user")]


def test_erasing_events_and_a_conversation(client, user):
    client.append(user, "c", [Event("user", "One", id="1"), Event("user", "Two", id="2")])
    client.erase_events(user, "c", ["1"])
    assert [event.text for event in client.list_events(user, "c")] == ["Two"]
    client.erase_conversation(user, "c")
    assert list(client.list_conversations(user)) == []


def test_erasing_a_space_and_a_tenant(server, client, user):
    with carryover.Client(server.address, client.create_key("admin", tenant=user).secret) as tenant:
        assert tenant.add_fact(Space("team"), "The office closes at six").fact
        tenant.erase_space("team")
        assert list(tenant.list_facts(Space("team"))) == []
        client.erase_tenant(user)
        with pytest.raises(carryover.UnauthenticatedError):
            tenant.recall(user)
