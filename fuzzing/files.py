"""Targets for the files that users and other people write, and for those of our own that may be damaged."""

import io
import json
import zipfile
from contextlib import suppress
from pathlib import Path

import characteristics
from botclient import (
    GameDataError,
    Kill,
    Mode,
    ModelPolicy,
    PolicyInterface,
    Recording,
    SqliteMemory,
    UsageError,
    Vec3,
    make_world,
    read_memory,
    save_policy,
)
from botclient.arena.tournament.file import read_tournament
from botclient.bot.registry import make_brain
from botclient.fill.roster import read_roster
from botclient.games.quake3.files import bots
from botclient.games.quake3.files.gamedata import GameData
from botclient.games.quake3.files.sources import Pak
from botclient.games.quake3.server.match_log import Quake3MatchLog
from botclient.navigation.cache import read_graph, write_graph
from botclient.viewer.report import Reporter
from botclient.viewer.series import SeriesFile, SeriesRecorder
from botclient.world.plain_memory import PlainMemory
from characteristics import InvalidFile, load_character
from characteristics.quake3.mapping import read_bot
from fuzzing import samples
from fuzzing.play import small_level

_BOT_FILES = {
    "chars.h": "#define WEAPONS 3\n#define SUM(a, b) $evalfloat(a + b * 2)\n#ifndef AIM\n#define AIM 7\n#endif\n",
    "bots/ada_c.c": '#include "chars.h"\nskill 1 { WEAPONS "bots/ada_w.c" 40 "bots/ada_w.c" 5 300 AIM 0.2 }\n'
    "/* more */ skill 4 { 5 600 6 0.5 AIM SUM(0.1, 0.2) }",
    "bots/ada_w.c": 'weight "Railgun" { switch (10) { case 1: return 0; default: return balance(250, 1, 300); } }',
}
_LEARNERS = ({"weapons": "fuzzy", "tactics": "tap"}, {"weapons": "tree", "commander": "sap"})


def pk3(data: bytes) -> None:
    with suppress(GameDataError):
        game = GameData(samples.as_file(data, "baseoa/pak0.pk3").parent)
        Pak(game.paks[0])
        game.maps()
        bots.bot_files(game)
        for name in game.names():
            game.read(name, 1 << 20)


def pk3_samples() -> list[bytes]:
    made = []
    for packing in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        with zipfile.ZipFile(file := io.BytesIO(), "w", packing) as archive:
            archive.writestr("maps/yard.bsp", "IBSP")
            archive.writestr("scripts/yard.arena", '{ map "yard" longname "The Yard" type "ffa" }')
            archive.writestr("scripts/bots.txt", "{ name Ada aifile bots/ada_c.c }")
        made.append(file.getvalue())
    return made


def bot_files(data: bytes) -> None:
    with suppress(InvalidFile):
        read_bot("bots/ada_c.c", 2.5, dict(zip(_BOT_FILES, data.split(b"\0"), strict=False)).get, "Ada")


def bot_file_samples() -> list[bytes]:
    return ["\0".join(_BOT_FILES.values()).encode()]


def character(data: bytes) -> None:
    with suppress(InvalidFile):
        load_character(samples.as_file(data, "character.toml"))


def character_samples() -> list[bytes]:
    return [path.read_bytes() for path in sorted(Path(characteristics.__file__).parent.glob("shipped/*.toml"))]


def roster(data: bytes) -> None:
    with suppress(UsageError):
        read_roster(samples.as_file(data, "roster.toml"))


def model(data: bytes) -> None:
    with suppress(UsageError):
        ModelPolicy(samples.as_file(data, "model.onnx"))


def model_samples() -> list[bytes]:
    from onnx import TensorProto, helper

    interface = PolicyInterface("continuous")
    width = len(interface.observation_names)
    graph = helper.make_graph(
        [helper.make_node("Gather", ["observation", "columns"], ["action"], axis=1)],
        "policy",
        [helper.make_tensor_value_info("observation", TensorProto.FLOAT, [1, width])],
        [helper.make_tensor_value_info("action", TensorProto.FLOAT, [1, 18])],
        [helper.make_tensor("columns", TensorProto.INT64, [18], range(18))],
    )
    path = samples.as_file(b"", "sample.onnx")
    save_policy(helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)]), interface, path)
    return [path.read_bytes()]


def tournament(data: bytes) -> None:
    with suppress(UsageError):
        read_tournament(samples.as_file(data, "tournament.toml"))


def tournament_samples() -> list[bytes]:
    return [path.read_bytes() for path in sorted(Path(__file__).parents[1].glob("examples/tournaments/*.toml"))]


def match_folder(data: bytes) -> None:
    result, _, series = data.partition(b"\0")
    samples.as_file(series, "match/series.json")
    folder = samples.as_file(result, "match/result.json").parent
    with suppress(UsageError):
        json.dumps(Reporter(data=folder / "no game").report(folder), allow_nan=False)


def match_folder_samples() -> list[bytes]:
    recorder = SeriesRecorder()
    for world, _ in Recording(samples.as_file(samples.demo(300))).steps(use_map=False, omniscient=True):
        recorder.note(world)
    player = {"name": "Visitor", "kills": 2, "items": {"rocket": 1}, "weapons": {"rocket": {"shots": 3, "hits": 1}}}
    result = {"version": 1, "map": "oa_dm4", "mode": "ffa", "minutes": 1.5, "players": [player]}
    return [f"{json.dumps(result)}\0{SeriesFile(accounts=recorder.close()).model_dump_json()}".encode()]


def game_log(data: bytes) -> None:
    Quake3MatchLog(samples.as_file(data, "games.log"), 60).refresh()


def game_log_samples() -> list[bytes]:
    lines = (
        r"InitGame: \mapname\oa_dm4\version\ioq3\g_gametype\4",
        "ClientConnect: 0",
        r"ClientUserinfoChanged: 0 n\Sarge\t\1\skill\ 2.00",
        "ClientBegin: 0",
        "Item: 0 weapon_railgun",
        "Kill: 0 1 10: Sarge killed bot by MOD_RAILGUN",
        "PlayerScore: 0 1: Sarge now has 1 points",
        "CTF: 0 2 1: Sarge captured the BLUE flag!",
        "Exit: Timelimit hit.",
        "ClientDisconnect: 0",
    )
    return ["".join(f"  0:01 {line}\n" for line in lines).encode()]


def _learn_something(memory: PlainMemory | SqliteMemory) -> None:
    """Play a few team rounds with every learner that keeps something."""
    for settings in _LEARNERS:
        brain = make_brain("adaptive", "human", 0, settings | {"tap.round_ms": 1000, "sap.round_ms": 2000}, memory)
        world = make_world(mode=Mode.TDM, enemies=[(500, 0, 0)], teammates=[(0, 200, 0)])
        for _ in range(4):
            world.time_ms += 2000
            brain.step(world)
            world.enemies[0].visible = False
        memory.record_fight(world, Kill(world.time_ms, 1, 0, "MOD_ROCKET", "rocket", Vec3(1.0, 2.0, 3.0)))
        brain.finish()


def memory(data: bytes) -> None:
    path = samples.as_file(data, "memory.sqlite")
    with suppress(UsageError):
        read_memory(path)
    with suppress(UsageError), SqliteMemory(path) as opened:
        opened.heat("test")
    for leftover in path.parent.glob("memory.sqlite-*"):
        leftover.unlink()


def memory_samples() -> list[bytes]:
    with SqliteMemory(path := samples.as_file(b"", "sample.sqlite")) as opened:
        _learn_something(opened)
    return [path.read_bytes()]


def learned(data: bytes) -> None:
    """Each line is a topic, a map, an opponent and a value, as a memory file might hold them."""
    known = PlainMemory()
    for line in data.splitlines():
        with suppress(ValueError, UsageError):
            topic, map_name, opponent, value = line.decode().split("\t")
            known.store(topic, map_name, opponent, json.loads(value))
    _learn_something(known)


def learned_samples() -> list[bytes]:
    _learn_something(known := PlainMemory())
    for settings in _LEARNERS:
        brain = make_brain("adaptive", "human", 0, settings, known)
        for _ in Recording(samples.RECORDINGS / "oa_dm4.dm_71").play(brain, use_map=False):
            pass
    rows = [(topic, *key, value) for topic, values in known._values.items() for key, value in values.items()]
    return ["\n".join(map("\t".join, rows)).encode()]


def nav_cache(data: bytes) -> None:
    read_graph(samples.as_file(data, "graph.npz"))


def nav_cache_samples() -> list[bytes]:
    write_graph(path := samples.as_file(b"", "sample.npz"), small_level().graph())
    return [path.read_bytes()]
