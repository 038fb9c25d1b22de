"""A wayfinder and a fighter of a user's own, and a brain assembled from them with other defaults."""

from botclient import Intent, World, item_worth, log
from brains import AssembledBrain, AssembledSettings, Fighter, Plan, Wayfinder


class Collector(Wayfinder):
    def setup(self) -> None:
        self.steps = 0

    def observe(self, world: World) -> None:
        self.steps += 1

    def plan(self, world: World) -> Plan:
        if contact := self.contacts.latest(world):
            return Plan(contact.player.position, "contact")
        for spot in self.memory.recent_hotspots(world, self.settings.hotspots.newest):
            return Plan(spot.position, "hotspot")
        items = world.items.available().where(lambda item: item_worth(world, item, self.character) > 0)
        return Plan(items.nearest(), "item", urgency=0.5)

    def show(self, world, display) -> None:
        display.values("Collector", {"steps": self.steps})

    def finish(self) -> None:
        log.info("collected", steps=self.steps)


class Rusher(Fighter):
    def act(self, world: World, plan: Plan) -> Intent:
        enemy = world.enemies.visible().nearest()
        if enemy is None:
            return Intent(goal=plan.goal, reason=plan.reason)
        reach = self.settings.circle.radius * self.directive.range_factor
        is_far = (enemy.position - world.me.position).length > reach
        return Intent(goal=enemy if is_far else plan.place, aim=enemy, fire=True, jump=self.rng.random() < 0.05)


class Assembled(AssembledBrain):
    class Settings(AssembledSettings):
        weapons: str = "fuzzy"
        navigation: str = f"{__file__}:Collector"
        combat: str = f"{__file__}:Rusher"
