"""A player's own view as a small picture for the page."""

import base64
from typing import Any

import numpy as np

from botclient.policy.depth import Label, depth_image
from botclient.world.sight import Camera, QuickSight
from botclient.world.state import World

WIDTH, HEIGHT = 112, 84
SHADES = 32  # a pixel below this is a shade of the map, and any other is this plus a label
_LIGHT = np.array([0.48, 0.28, 0.83], np.float32)
_HAZE_DISTANCE = 2500.0
_RIGHTWARD = (np.arange(WIDTH, dtype=np.float32) + 0.5 - WIDTH / 2)[None]
_DOWNWARD = (np.arange(HEIGHT, dtype=np.float32) + 0.5 - HEIGHT / 2)[:, None]


def own_view(world: World) -> dict[str, Any] | None:
    """Return None with no map to draw."""
    if not isinstance(world.terrain, QuickSight):
        return None
    camera = Camera.at(world.me.eye, world.me.yaw_deg, world.me.pitch_deg)
    depth, labels = depth_image(world, WIDTH, HEIGHT)
    # A plane's nearness changes evenly across the picture, and those rates give the way that it faces.
    nearness = 1 / depth
    down, right = (np.diff(nearness, axis=axis, append=nearness.take([-1], axis)) for axis in (0, 1))
    ahead = (nearness - right * _RIGHTWARD - down * _DOWNWARD) / (WIDTH / 2)
    to_light = np.array(camera[1:], np.float32) @ _LIGHT
    lit = -(ahead * to_light[0] + right * to_light[1] + down * to_light[2]) / np.sqrt(ahead**2 + right**2 + down**2)
    shades = (0.6 + 0.39 * lit) * SHADES / (1 + depth / _HAZE_DISTANCE)
    pixels = np.where(labels == Label.MAP, shades.astype(np.uint8), SHADES + labels)
    return {"width": WIDTH, "shades": SHADES, "pixels": base64.b64encode(pixels.tobytes()).decode()}
