"""How well each cell fits what we noticed of an enemy, or failed to notice."""

import math

import numpy as np

from botclient import Vec3, World
from brains.contacts import Contact
from brains.places.layout import Floats, Layout

_SEEN_SPREAD = 60.0  # game units from a cell's middle
_HEARD_SPREAD = 80.0
_LEAST_FIT = 1e-12
_VIEW_COSINE = math.cos(math.radians(55))  # a little inside the field of view
_SEEN_CHANCE = 0.9  # the survey is coarse, so a player in a cell that we watch may still be hidden
_EARSHOT = 1200.0
_HEARD_CHANCE = 0.5  # in a tick, for a player within earshot. It may stand still, or be behind too thick a wall
_ATTACK_COSINE = math.cos(math.radians(35))
_ATTACK_DOUBT = 0.02  # a missile may have burst behind us, or been fired from a place that is now hidden


def of_contact(layout: Layout, contact: Contact) -> Floats:
    """Return the fit of each cell to a sighting or a sound."""
    spread = _SEEN_SPREAD if contact.time_ms == contact.player.last_seen_ms else _HEARD_SPREAD
    squares = layout.squared_distances(contact.position)
    fits: Floats = np.exp((squares.min() - squares) / (2 * spread**2)) + _LEAST_FIT
    return fits


def of_nothing(layout: Layout, here: Vec3, facing: Vec3, hearing: bool) -> Floats:
    """Return the chance for each cell that an enemy there goes unnoticed for a tick."""
    distances, cosines = _bearings(layout, here, facing)
    unseen: Floats = 1 - _SEEN_CHANCE * layout.seen_from(here) * (cosines > _VIEW_COSINE)
    if hearing:
        unseen[distances < _EARSHOT] *= 1 - _HEARD_CHANCE
    return unseen


def of_attack(world: World, layout: Layout, direction: Vec3) -> Floats:
    """Return the fit of each cell to our being hit from a direction."""
    _, cosines = _bearings(layout, world.me.position, direction)
    fits: Floats = layout.seen_from(world.me.position) * (cosines > _ATTACK_COSINE) + _ATTACK_DOUBT
    return fits


def _bearings(layout: Layout, here: Vec3, direction: Vec3) -> tuple[Floats, Floats]:
    """Return each cell's distance, and the cosine of its angle from a direction."""
    offsets = layout.positions - np.array(here, np.float32)
    distances = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
    return distances, offsets @ np.array(direction, np.float32) / (distances + 1)
