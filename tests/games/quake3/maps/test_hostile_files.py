"""Maps and pk3 files that are made to cost as much as they can."""

import zipfile

import numpy as np
import pytest

from botclient import GameDataError
from botclient.games.quake3.files.gamedata import MAX_SCRIPT_BYTES, GameData
from botclient.games.quake3.maps import level as level_module
from botclient.games.quake3.maps.bsp import HEADER, LUMPS, MAX_ENTITY_BYTES, read_bsp
from botclient.games.quake3.maps.entities import MAX_TARGETS, targets_of
from botclient.games.quake3.maps.level import Level
from tests.toy_maps import ToyMap, yard


def pak_with(folder, files, packing=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(folder / "pak0.pk3", "w", packing) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return GameData(folder)


def with_lump(data, name, records):
    header = HEADER.parse(data)
    header.lumps[LUMPS[name][0]].update({"offset": len(data), "length": records.nbytes})
    return HEADER.build(header) + data[HEADER.sizeof() :] + records.tobytes()


def test_a_packing_that_cannot_be_unpacked_bit_by_bit_is_refused(tmp_path):
    with pytest.raises(GameDataError, match="packed in a way"):
        pak_with(tmp_path, {"maps/a.bsp": bytes(1000)}, zipfile.ZIP_BZIP2).read("maps/a.bsp")


def test_a_file_that_lies_about_its_size_is_not_unpacked_beyond_it(tmp_path):
    game = pak_with(tmp_path, {"maps/a.bsp": bytes(1 << 22)})
    game._index["maps/a.bsp"][1].file_size = 10
    with pytest.raises(GameDataError, match="damaged"):
        game.read("maps/a.bsp")


def test_many_scripts_count_together(tmp_path):
    scripts = {f"scripts/{number}.arena": bytes(MAX_SCRIPT_BYTES // 4) for number in range(5)}
    with pytest.raises(GameDataError, match="scripts"):
        pak_with(tmp_path, scripts).maps()


def test_an_endless_entity_list_is_refused():
    with pytest.raises(GameDataError, match="entities take over"):
        yard().entity("light", message="x" * MAX_ENTITY_BYTES).level()


def test_models_cannot_multiply_a_brush_by_sharing_it():
    data = yard().build()
    bsp = read_bsp(data, "yard")
    brushes, models = bsp.brushes.copy(), np.repeat(bsp.models, 2000)
    brushes["sides"][0] = 0, 1000
    for name, records in (("sides", np.resize(bsp.sides, 1000)), ("brushes", brushes), ("models", models)):
        data = with_lump(data, name, records)
    with pytest.raises(GameDataError, match="brush sides"):
        Level("shared", data)


def test_a_web_of_relays_is_followed_only_so_far():
    toy = yard().entity("trigger_multiple", box=((0, 0, 0), (8, 8, 8)), target="0")
    for number in range(4000):
        toy.entity("target_relay", targetname=number // 2, target=number // 2 + 1)
    trigger = next(entity for entity in toy.level().entities if entity.classname == "trigger_multiple")
    assert len(targets_of(trigger)) == MAX_TARGETS


def test_exploring_an_endless_plain_is_given_up(monkeypatch):
    monkeypatch.setattr(level_module, "MAX_BUILD_S", 0.05)
    with pytest.raises(GameDataError, match="to explore"):
        ToyMap().floor(-500_000, -500_000, 500_000, 500_000).spawn(0, 0).level().build_graph()
