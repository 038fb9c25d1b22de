"""The network of `neural`.

A plain network that is fitted to "left or right" answers "straight on". This one rates the directions that its
observation offers, such as each route and the enemy, takes the best, and corrects it by a learned amount.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from botclient.policy.interface import PolicyInterface
from botclient.policy.observations import FAR, WALL_REACH
from botclient.policy.senses import FOOTING_MOVES
from botclient.policy.ways import PRIZES
from botclient.world.sight import compass
from characteristics.character import WEAPON_ROLES

INTERFACE = PolicyInterface("pointing", senses=("prizes", "chase", "footing", "threat", "enemy_weapon"))
LEANINGS = ("best prize", "chase", "closing in", "keeping on", "dodging", "fire", "jump")
"""What reinforcement can push each way. All at 0 is the play that was imitated."""

_NAMES = INTERFACE.observation_names
_UNSEEN_IN_DUELS = ("enemy1.", "enemy2.", "teammate", "our_flag", "their_flag")
_USED = [column for column, name in enumerate(_NAMES) if not name.startswith(_UNSEEN_IN_DUELS)]
_AMMO = [_NAMES.index(f"ammo.{role}") for role in WEAPON_ROLES]
_ROUTES = (*(f"prize{number}" for number in range(PRIZES)), "chase")
_MOVES = len(_ROUTES) + FOOTING_MOVES
_LOOKS = 3 + len(_ROUTES) + FOOTING_MOVES  # the first is at the enemy
_FOOTING = [f"{what}{move}" for move in range(FOOTING_MOVES) for what in ("progress", "hazard")]
_QUALITIES = 7
_WIDTH = 256
_EYE_ABOVE_CHEST = 22.0  # units
_LEAST_SPREAD = 0.05  # of an input, by which it is divided
_LEANING_LOGITS = 2.0
_AGREEMENT = 0.3  # directions about this near each other pool their chances
_NARROWEST = 0.004
_BUTTON_ODDS = (-0.4, 0.0)  # the logits from which it fires and jumps
_SHARPNESS = 8.0  # with which a direction takes the footing of the nearest of the compass
_RULED_OUT = 30.0
_EAGERNESS = 10.0  # to jump where the chosen route needs it, before any lesson
_FEAR = 8.0  # of a move into lava or the void, before any lesson
_TINY, _OVERHEAD = 1e-6, 0.01


class Choice(NamedTuple):
    """A mixture over directions."""

    logits: Tensor
    directions: Tensor
    spreads: Tensor

    def best(self) -> Tensor:
        gaps = (self.directions[:, :, None] - self.directions[:, None]).square().sum(-1)
        support = (torch.exp(-gaps / _AGREEMENT**2) * self.logits.softmax(1)[:, None]).sum(-1)
        chosen = (support * (1 + self.logits.softmax(1))).argmax(1)
        return self.directions.gather(1, chosen[:, None, None].expand(-1, 1, self.directions.shape[2]))[:, 0]

    def surprise(self, wanted: Tensor) -> Tensor:
        """The negative log-likelihood, with heavy tails: the teacher has reasons that we cannot see."""
        misses = (self.directions - wanted[:, None]).square().sum(-1) / self.spreads.square()
        return -(self.logits.log_softmax(1) - 2 * self.spreads.log() - 2 * misses.log1p()).logsumexp(1)


class Thought(NamedTuple):
    move: Choice
    look: Choice
    buttons: Tensor
    """The logits of fire and jump."""
    weapons: Tensor


class Actor(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.feature_count = len(_USED) + len(_AMMO) + 3
        self.register_buffer("mean", torch.zeros(self.feature_count))
        self.register_buffer("spread", torch.ones(self.feature_count))
        self.register_buffer("compass", torch.from_numpy(compass(FOOTING_MOVES)).float())
        self.first = nn.Sequential(nn.Linear(self.feature_count, _WIDTH), nn.ReLU(), nn.Dropout(0.1))
        self.second = nn.Sequential(nn.Linear(_WIDTH, _WIDTH), nn.ReLU(), nn.Dropout(0.1))
        self.sizes = [_MOVES * 4, _QUALITIES, _LOOKS * 5, 1, 2, len(WEAPON_ROLES)]
        self.head = nn.Linear(_WIDTH, sum(self.sizes))
        nn.init.zeros_(self.head.weight)
        nn.init.zeros_(self.head.bias)

    def scale_to(self, observations: Tensor) -> None:
        inputs = _inputs(observations)
        self.mean.copy_(inputs.mean(0))
        self.spread.copy_(inputs.std(0).clamp(min=_LEAST_SPREAD))

    def features(self, observations: Tensor) -> Tensor:
        return ((_inputs(observations) - self.mean) / self.spread).clamp(-5, 5)

    def think(self, observations: Tensor, leanings: Tensor | None = None) -> Thought:
        hidden = self.first(self.features(observations))
        moves, weights, looks, lead, buttons, weapons = self.head(hidden + self.second(hidden)).split(self.sizes, 1)
        moves = moves.reshape(-1, _MOVES, 4)
        if leanings is not None:
            push = leanings * _LEANING_LOGITS
            weights = weights + nn.functional.pad(push[:, :5], (0, _QUALITIES - 5))
            buttons = buttons + push[:, 5:]
        move = self._move(observations, moves, weights)
        routes_chosen = move.logits.softmax(1)[:, : len(_ROUTES)].detach()
        needs_jump = (routes_chosen * _columns(observations, *(f"{route}.jump" for route in _ROUTES))).sum(
            1, keepdim=True
        )
        buttons = buttons + nn.functional.pad(_EAGERNESS * needs_jump, (1, 0))
        return Thought(move, self._look(observations, looks.reshape(-1, _LOOKS, 5), lead), buttons, weapons)

    def forward(self, observations: Tensor, leanings: Tensor | None = None) -> Tensor:
        move, look, buttons, weapons = self.think(observations, leanings)
        pressed = (buttons - torch.tensor(_BUTTON_ODDS)).tanh()
        return torch.cat([move.best(), look.best(), pressed, weapons.softmax(1)], 1).clamp(-1, 1)

    def _move(self, observations: Tensor, outputs: Tensor, weights: Tensor) -> Choice:
        """Outside danger only routes are on offer, or it would learn to go on as it went, and get nowhere."""
        routes = _unit(_directions(observations, [f"{route}." for route in _ROUTES]), _OVERHEAD)
        offered = torch.cat([routes, self.compass.expand(len(observations), -1, -1)], 1)
        guides = _directions(observations, ["prize0.", "chase.", "enemy0.", "speed_", "threat.away_"])
        footing = _columns(observations, *_FOOTING).reshape(-1, FOOTING_MOVES, 2)
        nearness = (_SHARPNESS * offered @ self.compass.T).softmax(2)
        qualities = torch.cat([offered @ guides.transpose(1, 2), nearness @ footing], 2)
        in_danger = torch.cat([_columns(observations, "enemy0.visible", "threat.known"), footing[..., 1]], 1)
        known = _columns(observations, *(f"{route}.known" for route in _ROUTES))
        is_free = torch.maximum(in_danger.amax(1, keepdim=True), 1 - known.amax(1, keepdim=True))
        on_offer = torch.cat([known, is_free.expand(-1, FOOTING_MOVES)], 1)
        logits = outputs[..., 0] + (qualities * weights[:, None]).sum(2) - _RULED_OUT * (1 - on_offer)
        logits = logits - _FEAR * qualities[..., -1]
        return Choice(logits, offered + 0.1 * outputs[..., 2:].tanh(), 0.15 + 0.3 * outputs[..., 1].sigmoid())

    def _look(self, observations: Tensor, outputs: Tensor, lead: Tensor) -> Choice:
        enemy = _enemy_direction(observations)
        level = _unit(_directions(observations, [*(f"{route}.then_" for route in _ROUTES), "damage.", "speed_"]))
        level = torch.cat([level, self.compass.expand(len(observations), -1, -1)], 1)
        across = torch.stack([-enemy[:, 1], enemy[:, 0], torch.zeros_like(enemy[:, 0])], 1)
        aside = lead * _columns(observations, "enemy0.crossing") + 0.01 * outputs[:, 0, 2:3]
        at_enemy = enemy + across * aside + nn.functional.pad(0.05 * outputs[:, 0, 4:], (2, 0))
        others = nn.functional.pad(level, (0, 1)) + 0.1 * outputs[:, 1:, 2:]
        directions = _unit(torch.cat([at_enemy[:, None], others], 1))
        return Choice(outputs[..., 0], directions, _NARROWEST + 0.3 * outputs[..., 1].sigmoid().square())


def _inputs(observations: Tensor) -> Tensor:
    """Add what a small network would not find by itself: which weapons can fire, and how far off the aim is."""
    enemy = _columns(observations, "enemy0.distance", "enemy0.fine_yaw", "enemy0.fine_pitch")
    loaded = (_pick(observations, _AMMO) > 0).float()
    return torch.cat([_pick(observations, _USED), loaded, (enemy.abs() + 0.02).log()], 1)


def _enemy_direction(observations: Tensor) -> Tensor:
    distance, height = _columns(observations, "enemy0.distance", "enemy0.height").unbind(1)
    across = ((distance * FAR).square() - (height * WALL_REACH).square()).clamp(min=1).sqrt()
    level = _directions(observations, ["enemy0."])[:, 0] * across[:, None]
    return _unit(torch.cat([level, (height * WALL_REACH - _EYE_ABOVE_CHEST)[:, None]], 1))


def _columns(observations: Tensor, *names: str) -> Tensor:
    return _pick(observations, [_NAMES.index(name) for name in names])


def _pick(observations: Tensor, columns: list[int]) -> Tensor:
    """Plain indexing would be exported as three operations."""
    return observations.index_select(1, torch.tensor(columns))


def _directions(observations: Tensor, stems: list[str]) -> Tensor:
    names = [stem + part for stem in stems for part in ("ahead", "left")]
    return _columns(observations, *names).reshape(-1, len(stems), 2)


def _unit(vectors: Tensor, slack: float = _TINY) -> Tensor:
    return vectors * (vectors.square().sum(-1, keepdim=True) + slack).rsqrt()
