"""Records the importable botclient as a release, on the real server: python -m tests.release.record FOLDER

FOLDER/written must hold what a user writes. This adds `stored`, `printed`, `surface.json` and `settings.json`.
"""

import asyncio
import contextlib
import gzip
import json
import math
import os
import shutil
import sys
import tempfile
from pathlib import Path

import botclient
from botclient import Bot, JoinOptions, Kill, UsageError
from characteristics import load_character
from tests.release import probes, surface
from tests.stand_in.server import StandIn

BRAINS = ("adaptive", "breaker", "sqlitebot")
PARTS = {
    "weapons": ["fixed", "fuzzy", "tree"],
    "navigation": ["control", "hotspots", "items", "roam"],
    "combat": ["circle", "predictive"],
}
"""These settings take any text, so their schema does not list the shipped parts."""
STORED = ("memory.sqlite", "match", "capture.pcap", "session.gamebots", "cup")
NOT_KEPT = ("report.html", ".lock", "*-wal", "*-shm")
LARGEST_UNPACKED_BYTES = 12_000


def record(release):
    with tempfile.TemporaryDirectory() as temporary, contextlib.chdir(temporary):
        os.environ["BOTCLIENT_HOME"] = str(Path(temporary, "home"))
        shutil.copytree(release / "written", ".", dirs_exist_ok=True)
        _play_matches()
        asyncio.run(_play_gamebots())
        _keep([Path(name) for name in STORED], release / "stored")
        _keep(_print_all(), release / "printed")
        routes = {"replay routes": probes.replay_routes(), "live routes": probes.live_routes()}
    _write_sections(release / "surface.json", surface.describe() | routes)
    _write_sections(release / "settings.json", {name: _settings_of(name) for name in BRAINS})


def _play_matches():
    """Each learner plays a team match on one memory file. The last match's folder is the sample."""
    match = ["match", "--map", "oa_dm4", "--speed", "max"]
    teams = ["--mode", "tdm", *["--bot", "adaptive:champion"] * 2, *["--native", "Sarge:4"] * 2]
    for settings in probes.LEARNERS:
        pairs = [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]
        probes.output_of(*match, *teams, *pairs, "--minutes", 0.7, "--memory", "memory.sqlite", "--out", "match")
    crowd = ["--bot", "adaptive:champion", *["--native", "Sarge:5"] * 4]
    probes.output_of(*match, *crowd, "--minutes", 0.25, "--record", "./capture.pcap", "--out", "captured")
    probes.output_of("tournament", "cup.toml", "--out", "cup", "--jobs", 1)


async def _play_gamebots():
    """There is no free Unreal Tournament server, so the transcript is of the stand-in, up to the first death."""
    async with StandIn() as server:
        server.game.add("native")
        brain = probes.shipped_brain("adaptive")(character=load_character("champion"))
        bot = Bot(brain, JoinOptions(name="Ada", record=Path(probes.RECORDINGS["transcript"])))

        def leave_after_a_death(world, _):
            if world.events_of(Kill):
                bot.played_ms = math.inf

        bot.listeners.append(leave_after_a_death)
        await bot.play(server.address, minutes=5)


def _print_all():
    """Write what the release reads out of each sample, and return those files."""
    printed = {}
    for name, path in probes.RECORDINGS.items():
        printed[f"{name}.json"] = probes.output_of("replay", path, "--json")
    capture = probes.RECORDINGS["capture"]
    printed["positions.csv"] = probes.output_of("replay", capture, "--positions", "-")
    printed["events.jsonl"] = probes.output_of("replay", capture, "--events", "--no-map")
    printed["memory.json"] = probes.output_of("memory", "memory.sqlite", "--json")
    traits = {name: load_character(name).model_dump(mode="json") for name in probes.CHARACTERS}
    printed["characters.json"] = json.dumps(traits, indent=1)
    rules = {name: probes.shipped_brain("breaker")(settings={"rules": name}).describe() for name in probes.RULE_FILES}
    printed["rules.json"] = json.dumps(rules, indent=1)
    for name, text in printed.items():
        Path(name).write_text(text)
    return [Path(name) for name in printed]


def _keep(paths, folder):
    shutil.rmtree(folder, ignore_errors=True)
    local_paths = [Path.cwd(), Path.home(), Path(botclient.__file__).parents[1]]
    files = [file for path in paths for file in [path, *path.rglob("*")] if file.is_file()]
    for file in files:
        if any(file.match(pattern) for pattern in NOT_KEPT):
            continue
        contents, target = file.read_bytes(), folder / file
        if file.suffix in (".json", ".csv"):  # a tournament names its entrants' files in full
            contents = contents.replace(os.fsencode(f"{Path.cwd()}/"), b"")
        assert not any(os.fsencode(f"{path}/") in contents for path in local_paths), f"{file} names a local path"
        if len(contents) > LARGEST_UNPACKED_BYTES:
            contents, target = gzip.compress(contents, mtime=0), folder / f"{file}.gz"
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(contents)


def _settings_of(name):
    """Return each `--set` key with values that the brain takes: its default, its limits and its choices."""
    brain = probes.shipped_brain(name)
    schema = brain.Settings.model_json_schema()
    defaults = brain().settings.model_dump(mode="json")
    settings = {}
    for key, values in _candidates(schema, defaults, schema.get("$defs", {})):
        values = dict.fromkeys([*values, *PARTS.get(key, ())])
        settings[key] = [value for value in values if _takes(brain, key, value)]
    if "rules" in settings:  # its default is a path in the installation
        settings["rules"] = list(probes.RULE_FILES)
    return settings


def _candidates(schema, default, definitions, key=""):
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]]
    if isinstance(default, dict):
        for name, value in default.items():
            inner = schema.get("properties", {}).get(name) or schema["additionalProperties"]
            yield from _candidates(inner, value, definitions, f"{key}.{name}".lstrip("."))
        return
    values = [] if default is None else [default]
    for option in schema.get("anyOf", [schema]):
        values += option.get("enum", [])
        values += [option[limit] for limit in ("minimum", "maximum") if limit in option]
        if option.get("type") == "boolean":
            values += [True, False]
    yield key, values


def _takes(brain, key, value):
    try:
        brain(settings={key: str(value)}).finish()
    except UsageError:
        return False
    return True


def _write_sections(path, sections):
    """Write JSON with one name a line, which reads and diffs well."""
    blocks = []
    for title, entries in sections.items():
        lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(facts)}" for name, facts in entries.items())
        blocks.append(f" {json.dumps(title)}: {{\n{lines}\n }}")
    path.write_text("{\n" + ",\n".join(blocks) + "\n}\n")


if __name__ == "__main__":
    record(Path(sys.argv[1]).resolve())
