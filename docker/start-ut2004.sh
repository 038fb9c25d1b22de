#!/bin/sh
# Start UT2004 with GameBots. The game writes beside itself, so it runs in a copy made of links.
set -eu
game=${1:-/game} mod=${2:-/gamebots} copy=${3:-/tmp/ut2004}

fail() {
    echo "error: $*" >&2
    exit 1
}

[ ! -d "$game" ] || [ -x "$game" ] || fail "user $(id -u) cannot read UT2004_DIR; set UT2004_USER to its owner's uid:gid."
[ -f "$game/System/ucc-bin-linux-amd64" ] \
    || fail "the game is missing; set UT2004_DIR to your UT2004 server (3369), which holds System/ucc-bin-linux-amd64."
[ -d "$mod" ] || mod=$game/System
for file in GameBots2004.u GameBots2004.ini GameBots2004.ucl; do
    [ -r "$mod/$file" ] || fail "$file is missing; set GAMEBOTS_DIR to the mod's System folder."
done
[ -f "$game/Maps/$MAP.ut2" ] || fail "there is no map $MAP; set MAP to a name in the game's Maps folder."

cp -rs "$game" "$copy"
chmod -R u+w "$copy"
cd "$copy/System"
rm -f ./*.log
cp --remove-destination "$game"/System/*.ini "$game/System/ucc-bin-linux-amd64" .
cp --remove-destination "$mod"/GameBots2004.* .
chmod u+w ./*.ini && chmod u+x ucc-bin-linux-amd64
[ -f UT2004.ini ] || cp Default.ini UT2004.ini

# Announce it to no master server.
sed -i -E '/^(DoUplink|UplinkToGamespy|SendStats)=/Id; /^ServerActors=IpDrv\.MasterServerUplink/Id' UT2004.ini
printf '\n[IpDrv.MasterServerUplink]\nDoUplink=False\nUplinkToGamespy=False\nSendStats=False\n' >> UT2004.ini

url="$MAP?game=GameBots2004.$GAME_TYPE?timelimit=999999${GAME_PASSWORD:+?Password=$GAME_PASSWORD}"
exec ./ucc-bin-linux-amd64 server "$url" ini=UT2004.ini -nohomedir
