import random
import time
from typing import TypedDict

import pytest
from langgraph.graph import START, StateGraph
from langgraph.store.base import GetOp, ListNamespacesOp, MatchCondition, PutOp, SearchOp
from langgraph.store.memory import InMemoryStore

import carryover
from carryover.langgraph import CarryoverStore

LABELS = ["a", "ab", "b", "é/%"]
FILTERS = [
    None,
    {"tag": "x"},
    {"tag": None},
    {"tag": {"$ne": "x"}},
    {"n": {"$gte": 2, "$lt": 10}},
    {"n": {"$gt": 2}, "tag": {"$eq": "y"}},
    {"n": {"$lte": 2.5}},
    {"author": {"name": "Ada"}},
    {"list": [1, 2]},
]


@pytest.fixture
def store(client, user):
    return CarryoverStore(client, user=user)


def random_op(rng):
    def labels(least, choices=LABELS):
        return tuple(rng.choices(choices, k=rng.randint(least, 3)))

    key = rng.choice("kl")
    value = {"n": rng.choice([1, 2, 2.5, 9, 10, 2**60]), "author": {"name": rng.choice(["Ada", "Bo\0"]), "age": 36}}
    value |= rng.choice([{}, {"tag": "x"}, {"tag": "y"}, {"list": [1, 2]}, {"list": [1, 2, 3]}])
    conditions = [MatchCondition(rng.choice(["prefix", "suffix"]), labels(1, [*LABELS[:2], "*"])[:2]) for _ in range(3)]
    return rng.choice(
        [
            PutOp(labels(1), key, value, index=False),
            PutOp(labels(1), key, value, index=False),
            PutOp(labels(1), key, None),
            GetOp(labels(1), key),
            SearchOp(labels(0)[:2], rng.choice(FILTERS), limit=1000),
            ListNamespacesOp(
                tuple(conditions[: rng.randint(0, 3)]),
                rng.choice([None, 1, 2]),
                rng.choice([0, 2, 100]),
                rng.randint(0, 1),
            ),
        ]
    )


def plain(op, result):
    """Leaves out the times, and the order of a search with no query, which LangGraph's stores disagree on."""
    if isinstance(op, SearchOp):
        return {(item.namespace, item.key): (item.value, item.score) for item in result}
    return (result.namespace, result.key, result.value) if isinstance(op, GetOp) and result else result


def without_empty_namespaces(reference):
    """InMemoryStore lists every namespace that was ever read or written, so this makes a new one."""
    fresh = InMemoryStore()
    fresh.batch(PutOp(item.namespace, item.key, item.value) for item in reference.search((), limit=1000))
    return fresh


@pytest.mark.parametrize("seed", [1, 2])
async def test_random_batches_answer_as_they_do_in_memory(store, seed):
    rng, reference, answered = random.Random(seed), InMemoryStore(), set()
    for turn in range(120):
        ops = [random_op(rng) for _ in range(rng.randint(1, 5))]
        expected = [without_empty_namespaces(reference).batch([op])[0] for op in ops]  # reads come before writes
        reference.batch(ops)
        results = store.batch(ops) if turn % 2 else await store.abatch(ops)
        for op, result, wanted in zip(ops, results, expected, strict=True):
            assert plain(op, result) == plain(op, wanted), op
            answered |= {type(op)} if result else set()
    assert answered == {GetOp, SearchOp, ListNamespacesOp}


def test_a_query_ranks_by_meaning_and_treats_fields_as_the_store_in_memory_does(client, user):
    topics = [("pizza", "hungry"), ("guitar", "music"), ("marathon", "exercise")]

    def by_topic(texts):
        return [[0.01 + any(word in text for word in topic) for topic in topics] for text in texts]

    for store in (
        CarryoverStore(client, user=user, index=["text"]),
        InMemoryStore(index={"dims": 3, "embed": by_topic, "fields": ["text"]}),
    ):
        store.put(("m",), "food", {"text": "I love pizza", "note": "guitar music", "kind": "taste"})
        store.put(("m",), "hobby", {"text": "I play the guitar", "kind": "taste"})
        store.put(("m",), "sport", {"plans": [{"what": "Pay the rent"}, {"what": "Run a marathon"}]}, ["plans[*].what"])
        store.put(("m",), "hidden", {"text": "hungry for music and exercise"}, index=False)
        store.put(("other",), "food", {"text": "hungry"})
        for query, best in [("I am hungry", "food"), ("making music", "hobby"), ("exercise", "sport")]:
            found = store.search(("m",), query=query)
            assert (found[0].key, found[3].key, found[3].score) == (best, "hidden", None)
            assert found[0].score > found[1].score >= found[2].score
        assert [item.key for item in store.search(("m",), query="I am hungry", filter={"kind": "taste"}, offset=1)] == [
            "hobby"
        ]


def test_large_batches_and_answers_are_whole_and_newest_first(store):
    store.batch(PutOp((f"n{n:04}",), "k", {"n": n}, index=False) for n in range(1100))
    assert [item.value["n"] for item in store.search((), limit=1050, offset=10)] == list(range(1089, 39, -1))
    assert store.list_namespaces(limit=2**40) == [(f"n{n:04}",) for n in range(1100)]


def test_an_overwrite_keeps_the_time_of_creation(store):
    store.put(("n",), "k", {})
    first = store.get(("n",), "k")
    store.put(("n",), "k", {"n": 2})
    second = store.get(("n",), "k")
    assert first.value == {}
    assert first.created_at == second.created_at < second.updated_at


def test_items_expire_unless_reads_keep_them_alive(client, user):
    store = CarryoverStore(client, user=user, index=False, ttl={"default_ttl": 5 / 60})
    store.put(("n",), "read", {})
    store.put(("searched",), "k", {})
    store.put(("n",), "lasting", {}, ttl=None)
    store.put(("n",), "glanced at", {})
    deadline = time.monotonic() + 60
    while store.get(("n",), "glanced at", refresh_ttl=False) and time.monotonic() < deadline:
        store.batch([GetOp(("n",), "read"), SearchOp(("searched",))])
        time.sleep(0.1)
    assert {item.key for item in store.search(())} == {"read", "k", "lasting"}


async def test_in_a_run_it_is_for_the_user_of_the_config_and_outside_one_for_nobody(client, user):
    class State(TypedDict):
        name: str

    def keep(state, runtime):
        runtime.store.put(("profile",), "sync", state)

    async def akeep(state, runtime):
        await runtime.store.aput(("profile",), "async", state)

    store = CarryoverStore(client, index=False)
    graph = StateGraph(State).add_sequence([keep, akeep]).add_edge(START, "keep").compile(store=store)
    for name in (user, f"{user}-2"):
        await graph.ainvoke({"name": name}, {"configurable": {"user_id": name}})
    assert [item.value for item in store.for_user(user).search(())] == [{"name": user}] * 2
    with pytest.raises(carryover.InvalidArgumentError, match="for_user"):
        store.search(())


def test_what_cannot_be_stored_is_refused_with_its_cause(store):
    with pytest.raises(carryover.InvalidArgumentError, match=r"value: .*set"):
        store.put(("n",), "k", {"tags": {1}})
    with pytest.raises(carryover.InvalidArgumentError, match=r"filter: .*\$like"):
        store.search((), filter={"n": {"$like": 1}})
    assert store.search(()) == []
