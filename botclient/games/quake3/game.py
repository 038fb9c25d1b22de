"""Quake III, as the rest of botclient sees it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from botclient.games.address import Address
from botclient.games.game import Game, ListedPlayer, ServerStatus
from botclient.games.hosting import Hosting
from botclient.games.library import ItemType, Library
from botclient.games.link import GameLink, JoinOptions
from botclient.games.quake3 import recorder
from botclient.games.quake3.files import bots
from botclient.games.quake3.files.gamedata import GameData
from botclient.games.quake3.library import Quake3Library
from botclient.games.quake3.link import Quake3Link, prepare
from botclient.games.quake3.numbering import GAME_TYPES
from botclient.games.quake3.query import query_humans, query_status, room_of
from botclient.games.quake3.replay.reader import reader_of
from botclient.games.quake3.rules.known import OPENARENA, guess_ruleset
from botclient.games.quake3.server.hosting import Quake3Hosting
from botclient.games.recordings.files import RecordingFile
from botclient.games.recordings.reader import RecordingReader
from botclient.text import plain
from botclient.world.mode import Mode
from botclient.world.weapon import Weapon
from characteristics import Character
from protocol.quake3.text import to_int


class Quake3(Game):
    """Quake III Arena and OpenArena."""

    name = "quake3"
    title = "Quake III"
    scheme = "quake3"
    default_port = 27960
    recording_patterns = ("*.pcap", "*.dm_[67][0-9]")
    character_suffixes = (bots.SUFFIX,)
    has_map_files = True

    def join(self, address: Address, options: JoinOptions) -> GameLink:
        return Quake3Link(address, options)

    def prepare_to_join(self, address: Address, options: JoinOptions) -> None:
        Quake3Link(address, options)
        prepare(options)

    async def status(self, address: Address, timeout_s: float) -> ServerStatus:
        info, rows = await query_status(address, timeout_s)
        return ServerStatus(
            name=plain(info.get("sv_hostname", "")),
            map_name=plain(info.get("mapname", "")),
            mode=guess_ruleset(info).mode_of(to_int(info.get("g_gametype"))),
            players=[ListedPlayer(plain(row.name), row.score, row.ping_ms) for row in rows],
            slots=to_int(info.get("sv_maxclients")),
            needs_password=bool(to_int(info.get("g_needpass"))),
            settings=info,
            room=room_of(info),
        )

    async def count_humans(self, address: Address, timeout_s: float) -> int | None:
        return await query_humans(address, timeout_s)

    def check_record_path(self, path: Path) -> None:
        recorder.check_record_path(path)

    def read_recording(self, file: RecordingFile) -> RecordingReader | None:
        return reader_of(file)

    def library(self, data: Path | None = None) -> Library:
        return Quake3Library(GameData.find(data))

    def hosting(self) -> Hosting:
        return Quake3Hosting()

    def bot_character(self, bot: str, skill: float, data: Path | None = None) -> Character | None:
        if bot.lower().endswith(bots.SUFFIX):
            return bots.character_in_folder(Path(bot), skill, data)
        return bots.character_in_game(bot, skill, GameData.find(data))

    def weapons(self, mode: Mode) -> Mapping[str, Weapon]:
        return OPENARENA.weapon_table(GAME_TYPES[mode], {})

    def item_types(self) -> Sequence[ItemType]:
        return list(OPENARENA.items.values())
