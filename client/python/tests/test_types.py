"""Holds the hand-written types to the proto files."""

import dataclasses
import inspect
import typing

import pytest
from google.protobuf import descriptor_pool

import carryover
from carryover._codec import enum_numbers

POOL = descriptor_pool.Default()
EXPORTS = {name: getattr(carryover, name) for name in carryover.__all__}
REPLIES = {
    "Appended": "AppendEvents",
    "Begun": "BeginEffect",
    "Change": "WatchEvents",
    "Claim": "ClaimApproval",
    "PolicyTrial": "TryPolicy",
    "FactHistory": "GetFactHistory",
    "NewKey": "CreateKey",
    "Opened": "OpenConversation",
    "Recalled": "Recall",
    "Replaced": "ReplaceEvents",
}
FOR_IMPORTS = {"Appended": {"imported"}}


@pytest.mark.parametrize(
    "name", [name for name, it in EXPORTS.items() if dataclasses.is_dataclass(it) and name != "Space"]
)
def test_a_dataclass_has_its_messages_fields(name):
    message = POOL.FindMessageTypeByName("carryover.v1." + (f"{REPLIES[name]}Response" if name in REPLIES else name))
    fields = {field.name for field in dataclasses.fields(EXPORTS[name])}
    assert fields == set(message.fields_by_name) - FOR_IMPORTS.get(name, set())


@pytest.mark.parametrize("name", [name for name, it in EXPORTS.items() if typing.get_origin(it) and "Role" not in name])
def test_a_literal_has_its_enums_values(name):
    enum = POOL.FindEnumTypeByName(f"carryover.v1.{name}")
    assert set(typing.get_args(EXPORTS[name])) == set(enum_numbers(enum))


def test_both_clients_show_each_methods_signature_and_help():
    names = [name for name in dir(carryover.Client) if not name.startswith("_")]
    assert names == [name for name in dir(carryover.AsyncClient) if not name.startswith("_")]
    for name in names:
        blocking, awaiting = getattr(carryover.Client, name), getattr(carryover.AsyncClient, name)
        assert blocking.__doc__ and awaiting.__doc__, name
        assert inspect.signature(blocking).parameters == inspect.signature(awaiting).parameters
    assert inspect.iscoroutinefunction(carryover.AsyncClient.recall)
