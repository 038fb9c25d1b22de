"""Where each public name lives."""

from botclient.arena.match import Match
from botclient.arena.plan import Entrant, MatchPlan, Native, Program
from botclient.arena.result import MatchResult, NotSaved
from botclient.bot.bot import Bot, connect
from botclient.bot.user_code import load_class
from botclient.errors import (
    Banned,
    BotclientError,
    BrainError,
    ConnectionFailed,
    Disconnected,
    GameDataError,
    Kicked,
    Refused,
    ServerError,
    ServerFull,
    TimedOut,
    Unreachable,
    UsageError,
)
from botclient.games.address import Address
from botclient.games.game import Game
from botclient.games.hosting import ServerOptions
from botclient.games.link import GameLink, JoinOptions
from botclient.games.party import Party
from botclient.games.quake3.server.process import LocalServer
from botclient.games.recordings.files import RecordingFile
from botclient.games.recordings.reader import RecordingReader, ReplayOptions
from botclient.logs import log
from botclient.memory.sqlite_memory import SqliteMemory
from botclient.policy.brain import PolicyBrain
from botclient.policy.depth import DepthImage, Label, depth_image
from botclient.policy.interface import PolicyInterface
from botclient.policy.model_file import ModelPolicy, save_policy
from botclient.process_tuning import tune_process
from botclient.replay.decisions import Decision
from botclient.replay.memory_copy import read_memory
from botclient.replay.recording import Recording
from botclient.testing import make_world
from botclient.world.agility import AgileNavigation
from botclient.world.brain import Brain, BrainSettings
from botclient.world.display import Branch, Display
from botclient.world.events import (
    Chat,
    DamageTaken,
    Event,
    FlagAction,
    FlagEvent,
    HitMade,
    Kill,
    MapStarted,
    Pickup,
    PlayerJoined,
    PlayerLeft,
    ShotFired,
    ShotResolved,
    Situation,
    Sound,
    SoundKind,
    Spawned,
    TeamScored,
)
from botclient.world.intent import Controls, Intent, Keys, Pace
from botclient.world.memory import Hotspot, Memory
from botclient.world.mode import Mode
from botclient.world.navigation import Link, Navigation, Trip, TripStatus, Way
from botclient.world.objectives import Mutator, Objective, ObjectiveKind, Round, opposite
from botclient.world.radio import RadioNetwork
from botclient.world.selection import Items, Players, Selection
from botclient.world.state import STEP_MS, Latency, World
from botclient.world.terrain import RUN_SPEED, Motion, Outcome, Terrain, Trace
from botclient.world.things import Flag, FlagState, Item, ItemKind, Me, Player, Projectile, Team
from botclient.world.vector import Vec3, turn_deg
from botclient.world.weapon import Weapon
from botclient.world.worth import item_worth
from characteristics import Character
from protocol.kernels import kernel
