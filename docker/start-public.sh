#!/bin/sh
# Turn the variables of docker-compose.yml into `botclient serve`.
set -euf

for cvar in $CVARS; do set -- "$@" --cvar "$cvar"; done
exec tini -- botclient serve --listen 0.0.0.0 --minutes "$MINUTES" --slots "$SLOTS" "$@" -- $(echo "$ROTATION" | tr , ' ')
