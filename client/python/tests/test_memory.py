from datetime import UTC, datetime, timedelta

import pytest

import carryover
from carryover import CurrentFact, Event, Grant, Note, RateLimit, RecallFilter, Space, Weights


def test_what_was_said_is_recalled_as_plain_values(client, user):
    assert client.append(user, "monday", "I am vegetarian.", wait=True).digested
    later = datetime.now(UTC) + timedelta(days=3)
    recalled = client.recall(user, "What do I eat?", tiers=["semantic"], now=later, weights=Weights(recency=0))
    (item,) = recalled.items
    assert (item.tier, item.trust, item.source, item.fact.status) == ("semantic", "unverified", "user", "current")
    assert abs(item.age - timedelta(days=3)) < timedelta(hours=1)
    assert item.evidence[0].conversation == "monday"
    assert item.text in recalled.context
    assert client.recall(user, "What do I eat?", limit=0).items == ()


def test_recall_is_narrowed_by_filters_and_a_floor(client, user):
    urgent = Event("user", "The printer is on fire.", tags=["ticket"], metadata={"priority": 10})
    minor = Event("user", "The printer is out of paper.", tags=["ticket"], metadata={"priority": 2})
    client.append(user, "c", [urgent, minor, Event("user", "The printer is new.")], wait=True)

    only = RecallFilter(tags=["ticket"], metadata={"priority": {"$gte": 9}})
    (item,) = client.recall(user, "printer", tiers=["episodic"], filter=only).items
    assert (item.text, item.tags, item.metadata) == (urgent.text, ("ticket",), {"priority": 10})
    assert client.recall(user, "medieval falconry", min_relevance=0.9).items == ()


def test_a_facts_life(client, user):
    old = client.add_fact(user, "Lives in Oslo", key="home", data={"lat": 59.9}, tags=["place"]).fact
    assert (old.data, old.tags) == ({"lat": 59.9}, ("place",))
    new = client.supersede_fact(user, old.id, "Lives in Lima", reason="Moved")
    assert new.decision.outcome == "supersede"
    assert [fact.text for fact in client.list_facts(user, statuses=["superseded"])] == ["Lives in Oslo"]

    id = new.fact.id
    assert client.confirm_fact(user, id).decision.outcome == "confirm"
    assert client.pin_fact(user, id).fact.pinned
    assert not client.pin_fact(user, id, unpin=True).fact.pinned
    assert client.retract_fact(user, id, reason="Unsure").fact.status == "retracted"
    assert client.restore_fact(user, id, reason="Sure").fact.status == "current"
    assert [version.id for version in client.get_fact_history(user, id).versions] == [old.id, id]
    assert [decision.reason for decision in client.list_decisions(user, outcome="retract")] == ["Unsure"]

    assert client.forget_fact(user, id).purged
    with pytest.raises(carryover.NotFoundError):
        client.get_fact(user, id)


def test_held_facts_are_reviewed(client, user):
    assert client.try_policy(user, "I have diabetes.").judgements[0].decision.outcome == "hold"
    client.append(user, "c", [Event("user", "I have diabetes."), Event("user", "I have asthma.")], wait=True)
    first, second = client.list_facts(user, statuses=["held"])
    assert client.approve_fact(user, first.id).fact.status == "current"
    assert client.reject_fact(user, second.id).decision.outcome == "reject"


def test_opening_gives_context_and_accounts_for_it(client, user):
    home = client.add_fact(user, "Lives in Oslo", key="home").fact
    client.append(user, "c", "Book me a flight.")
    opened = client.open_conversation(user, latest=True, current_facts=[CurrentFact("home", "Lives in Lima")])
    assert opened.conversation.id == "c"
    assert "Lima" in opened.context and home.text not in opened.context
    assert [(entry.kind, entry.reason) for entry in opened.manifest.withheld] == [("fact", "overridden")]


def test_a_key_reaches_only_its_user_and_its_spaces(server, client, user):
    space = Space(f"team-of-{user}")
    client.add_fact(space, "The office closes at six")
    created = client.create_key("agent", user=user)
    assert created.secret not in repr(created)
    assert created.key in client.list_keys()

    with carryover.Client(server.address, created.secret) as agent:
        with pytest.raises(carryover.PermissionDeniedError):
            agent.recall(user, "office", spaces=[space.name])
        client.update_key(created.key.id, grants=[Grant(space.name)])
        assert [item.space for item in agent.recall(user, "office", spaces=[space.name]).items] == [space.name]
        assert client.revoke_key(created.key.id).revoke_time
        with pytest.raises(carryover.UnauthenticatedError):
            agent.recall(user)


def test_a_key_is_rotated_limited_and_audited(server, client, user):
    created = client.create_key("agent", ttl=timedelta(days=1))
    rotated = client.rotate_key(created.key.id, grace_period=timedelta(hours=1))
    assert rotated.key.status == "rotating" and rotated.secret != created.secret
    limited = client.update_key(created.key.id, never_expire=True, rate_limit=RateLimit(calls_per_minute=1))
    assert created.key.expire_time and not limited.expire_time

    with carryover.Client(server.address, rotated.secret, timeout=20) as agent:
        agent.recall(user)
        with pytest.raises(carryover.OverloadedError) as caught:
            agent.recall(user)
    assert timedelta(0) < caught.value.retry_after <= timedelta(minutes=1)
    acts = [entry.action for entry in client.list_audit_entries(action="key") if entry.object == created.key.id]
    assert acts == ["key.update", "key.rotate", "key.create"]


def test_an_outside_summarizer(server, client, user):
    with carryover.Client(server.address, client.create_key("admin", tenant=user).secret) as tenant:
        policy = tenant.set_policy("extractor: summarizer")
        assert tenant.get_policy() == policy
        assert tenant.lease_range() is None
        tenant.append(user, "first", "Hello.")
        assert tenant.fail_lease(tenant.lease_range(), "Out of order") is False

        tenant.append(user, "second", Event("user", "I keep bees.", id="bees"))
        lease = tenant.lease_range()
        while lease.conversation != "second":  # the first comes back after a pause
            lease = tenant.lease_range()
        assert tenant.renew_lease(lease, ttl=timedelta(hours=1)).expire_time > lease.expire_time
        (decision,) = tenant.submit_notes(lease, [Note("Keeps bees", event_id="bees", quote="I keep bees")])
        assert tenant.get_fact(user, decision.fact_id).text == "Keeps bees"
