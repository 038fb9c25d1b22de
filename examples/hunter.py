from botclient import Brain, Intent, Kill, World, item_worth


class Hunter(Brain):
    def step(self, world: World) -> Intent:
        intent = Intent()
        if enemy := world.enemies.visible().nearest():
            intent.aim, intent.fire = enemy, True  # the body turns, leads the shot and waits until it is on target
        wanted = world.items.available().where(lambda item: item_worth(world, item, self.character) > 10)
        if enemy and world.me.health > 60:
            intent.goal = enemy  # the body finds the way
        elif world.navigation:
            here, seconds = world.me.position, world.navigation.travel_seconds
            intent.goal = min(wanted, key=lambda item: seconds(here, item.position), default=None)
        for kill in world.events_of(Kill):
            if kill.is_by(world.me):
                intent.say = f"Sorry, {world.name_of(kill.victim)}."
        return intent
