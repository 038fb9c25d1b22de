"""The fields of entities and of the player state, in wire order and under the engine's names.

Decoded states are rows of int32 words; a float field holds its IEEE bits.
"""

import numpy as np

FLOAT = 0  # in place of a width; a negative width is a signed field

_ENTITY = """
pos.trTime:32 pos.trBase[0] pos.trBase[1] pos.trDelta[0] pos.trDelta[1] pos.trBase[2] apos.trBase[1] pos.trDelta[2]
apos.trBase[0] event:10 angles2[1] eType:8 torsoAnim:8 eventParm:8 legsAnim:8 groundEntityNum:10 pos.trType:8
eFlags:19 otherEntityNum:10 weapon:8 clientNum:8 angles[1] pos.trDuration:32 apos.trType:8 origin[0] origin[1]
origin[2] solid:24 powerups:16 modelindex:8 otherEntityNum2:10 loopSound:8 generic1:8 origin2[2] origin2[0]
origin2[1] modelindex2:8 angles[0] time:32 apos.trTime:32 apos.trDuration:32 apos.trBase[2] apos.trDelta[0]
apos.trDelta[1] apos.trDelta[2] time2:32 angles[2] angles2[0] angles2[2] constantLight:32 frame:16
"""
_PLAYER = """
commandTime:32 origin[0] origin[1] bobCycle:8 velocity[0] velocity[1] viewangles[1] viewangles[0] weaponTime:-16
origin[2] velocity[2] legsTimer:8 pm_time:-16 eventSequence:16 torsoAnim:8 movementDir:4 events[0]:8 legsAnim:8
events[1]:8 pm_flags:16 groundEntityNum:10 weaponstate:4 eFlags:16 externalEvent:10 gravity:16 speed:16
delta_angles[1]:16 externalEventParm:8 viewheight:-8 damageEvent:8 damageYaw:8 damagePitch:8 damageCount:8
generic1:8 pm_type:8 delta_angles[0]:16 delta_angles[2]:16 torsoTimer:12 eventParms[0]:8 eventParms[1]:8
clientNum:8 weapon:5 viewangles[2] grapplePoint[0] grapplePoint[1] grapplePoint[2] jumppad_ent:10 loopSound:16
"""


def _widths(table: str) -> dict[str, int]:
    parts = (word.partition(":") for word in table.split())
    return {name: int(width or FLOAT) for name, _, width in parts}


ENTITY_FIELDS = _widths(_ENTITY)
PLAYER_FIELDS = _widths(_PLAYER)
ENTITY_WIDTHS = np.array(list(ENTITY_FIELDS.values()), np.int64)
PLAYER_WIDTHS = np.array(list(PLAYER_FIELDS.values()), np.int64)

# An entity's row is its number and then its fields.
ENTITY = {name: column for column, name in enumerate(["number", *ENTITY_FIELDS])}
ENTITY_WORDS = len(ENTITY)

# The player's row is its fields and then four arrays.
PLAYER = {name: column for column, name in enumerate(PLAYER_FIELDS)}
ARRAY_SLOTS = 16
STATS = len(PLAYER)
PERSISTANT = STATS + ARRAY_SLOTS
AMMO = PERSISTANT + ARRAY_SLOTS
POWERUPS = AMMO + ARRAY_SLOTS
PLAYER_WORDS = POWERUPS + ARRAY_SLOTS

ENTITY_NUMBER_BITS = 10
MAX_ENTITIES = 1 << ENTITY_NUMBER_BITS
END_OF_ENTITIES = MAX_ENTITIES - 1
MAX_CONFIGSTRINGS = 1024
MAX_MESSAGE_BYTES = 16384
MAX_RELIABLE_COMMANDS = 64
