"""What a brain believes about the places of a map and the enemies in them."""

import numpy as np
from numpy.typing import NDArray

from botclient import Character, Memory, Navigation
from brains.contacts import Contact, Contacts
from brains.parts import Part
from brains.places.settings import PlaceSettings


class Places(Part):
    """Tells where unseen enemies may be. It observes after `Contacts`, and before the parts that read it."""

    settings: PlaceSettings
    """Its own."""

    def __init__(self, settings: PlaceSettings, character: Character, memory: Memory, contacts: Contacts) -> None:
        self.settings = settings
        self.character = character
        self.memory = memory
        self.contacts = contacts
        self.setup()

    def seconds_for(self, navigation: Navigation, contact: Contact) -> NDArray[np.float32]:
        """Return the time that an enemy needs to each point."""
        return navigation.seconds_from(contact.position)
