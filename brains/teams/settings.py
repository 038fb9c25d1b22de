"""The settings of team play."""

from typing import Annotated, Literal

from pydantic import Field

from botclient import BrainSettings
from brains.setting_types import Duration, LearnerSettings, Seconds, Share

Commander = Literal[
    "none", "sap", "random", "hunting-attack", "critical-attack", "flanking-attack", "all-defence", "attack-and-defend"
]
"""The values of the setting `commander`."""


class TapSettings(LearnerSettings):
    """The settings of `tactics=tap` and `tactics=temporal-tap`."""

    adapt: Literal["team", "player", "none"] = "team"
    """Whose personalities the bot's own adapts to: up to five team-mates', one's, or nobody's."""
    rush: Share | None = None
    """With `adapt=none`, the weight of rushing in. If None, it is drawn anew for each round."""
    range: Share | None = None
    """The same for fighting at range."""
    restock: Share | None = None
    """The same for falling back to restock."""
    round_ms: Annotated[int, Field(ge=1000, le=600_000)] = 20_000
    """The least length of a round. It goes on until no enemy is in view."""
    action_ms: Duration = 2000
    """How long a stance is kept."""
    rate: Annotated[float, Field(ge=0, le=10)] = 0.7
    """The network's learning rate."""
    momentum: Annotated[float, Field(ge=0, le=0.99)] = 0.9
    """The share of the network's last change that is made again."""
    epsilon: Share = 0.5
    """The chance, at first, of trying a random personality for a round."""
    epsilon_decay: Share = 0.99
    """What that chance is multiplied by after each round, and after each stance that is judged."""
    threshold: Share = 0.2
    """A tried personality is learned if the round's error is under this."""
    quantile: Share = 0.25
    """It is also learned if the round is among this best share of recent ones."""


class SapSettings(LearnerSettings):
    """The settings of the chain of command."""

    round_ms: Annotated[int, Field(ge=2000, le=600_000)] = 30_000
    """The time from one order of the commander to the next."""
    squad_size: Annotated[int, Field(ge=1, le=32)] = 3
    """The bots in a squad, its leader included."""
    person_order_ms: Duration = 120_000
    """How long a person's order outranks the commander's."""
    temperature: Annotated[float, Field(ge=0.01, le=100)] = 0.25
    """Of the softmax that draws a strategy. The higher, the more even the draw."""
    epsilon: Share = 0.1
    """The chance of a random stance in place of the best."""
    strategy_step: Share = 0.2
    """The learning rate for strategies."""
    tactic_step: Share = 0.05
    """The learning rate for stances."""


class FlagSettings(BrainSettings):
    """The settings for flags, and all other objectives."""

    near_s: Seconds = 3.0
    """The travel time within which a flag, its carrier or a base counts as near."""
    guard_s: Seconds = 2.0
    """The travel time from a guarded place to the furthest post."""
    detour_s_per_worth: Share = 0.05
    """The seconds of detour that an item gets for each point of `item_worth`."""
