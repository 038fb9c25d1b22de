"""The comparisons can fail: each kind of loss is found, and no addition is taken for one."""

import pytest

from tests.release.compatibility import data_losses, surface_losses
from tests.release.surface import signature_text


def losses_between(old_facts, new_facts):
    return surface_losses({"name": old_facts}, {"name": new_facts, "added": {}})


def signature_losses(new):
    def old(address, minutes=None, *, rejoin=True, **more): ...

    return losses_between({"parameters": signature_text(old)}, {"parameters": new})


@pytest.mark.parametrize(
    "new",
    [
        "(address, minutes=..., *, rejoin=..., **more)",
        "(address=..., minutes=..., added=..., *, also=..., rejoin=..., **renamed)",
        "(address, minutes=..., rejoin=..., *added, **more)",
    ],
)
def test_a_signature_may_grow(new):
    assert signature_losses(new) == []


@pytest.mark.parametrize(
    ("new", "loss"),
    [
        ("(address, *, rejoin=..., **more)", "the parameter minutes is gone"),
        ("(host=..., minutes=..., *, rejoin=..., **more)", "the parameter address is gone"),
        ("(address, minutes=..., *, rejoin=...)", "the parameter ** is gone"),
        ("(address, added=..., minutes=..., *, rejoin=..., **more)", "minutes is no longer at position 1"),
        ("(address, *, minutes=..., rejoin=..., **more)", "minutes is no longer at position 1"),
        ("(address, /, minutes=..., *, rejoin=..., **more)", "address can no longer be given by name"),
        ("(address, minutes, *, rejoin=..., **more)", "minutes has lost its default"),
        ("(address, minutes=..., *, game, rejoin=..., **more)", "game is a new required parameter"),
    ],
)
def test_a_signature_that_breaks_a_call_is_found(new, loss):
    assert signature_losses(new) == [f"name: {loss}"]


def test_a_removed_name_is_found():
    assert surface_losses({"botclient.Bot": {}, "botclient.Me": {}}, {"botclient.Me": {}}) == ["botclient.Bot is gone"]


@pytest.mark.parametrize(
    ("fact", "old", "allowed", "broken"),
    [
        ("kind", "coroutine", "coroutine", "function"),
        ("value", 320, 320.0, 400),
        ("value", ["health", "armor"], ["health", "armor", "ammo"], ["ammo", "health", "armor"]),
        ("choices", ["ffa", "ctf"], ["ctf", "lms", "ffa"], ["ffa"]),
        ("bases", ["Exception"], ["botclient.UsageError", "Exception"], []),
        ("must_define", ["step", "plan"], ["step"], ["step", "plan", "rate"]),
        ("repeatable", True, True, None),
    ],
)
def test_a_fact_may_change_only_in_a_way_that_breaks_nothing(fact, old, allowed, broken):
    assert losses_between({fact: old}, {fact: allowed}) == []
    assert len(losses_between({fact: old}, {fact: broken})) == 1


def test_data_may_gain_keys_and_nothing_else():
    old = {"kills": [{"victim": 1, "at": 0.5}], "complete": True}
    assert data_losses(old, {"kills": [{"victim": 1, "at": 0.5, "added": 2}], "complete": True}) == []
    assert data_losses(old, {"kills": [], "complete": True}) == ["$.kills had 1 entries and has 0"]
    assert data_losses(old, {"kills": [{"victim": 1, "at": 0.6}]}) == [
        "$.complete is gone",
        "$.kills[0].at was 0.5 and is 0.6",
    ]
