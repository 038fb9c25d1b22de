#!/bin/sh
# Turn the variables of docker-compose.yml into `botclient fill`. Signals reach it through tini's process group.
set -uf
[ "$$" != 1 ] || exec tini -g -- "$0"

cd /brains 2>/dev/null || echo "BRAIN_DIR is not readable by user $(id -u), so only the shipped roster can play." >&2
export BOTCLIENT_CACHE=/cache NUMBA_CACHE_DIR=/cache/kernels
trap : HUP TERM
botclient fill public --memory /memory/memory.sqlite --metrics 9120 \
    ${PLAYERS:+--players "$PLAYERS"} ${SKILL:+--skill "$SKILL"} ${ROSTER:+--roster "$ROSTER"}
status=$?
# Docker would start us again after a ban, so the container stays, idle and unhealthy, until its owner stops it.
if [ $status = 3 ]; then
    trap '' HUP
    exec sleep infinity
fi
exit $status
