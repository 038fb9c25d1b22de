#!/bin/sh
# Turn the variables of docker-compose.yml into `botclient guest`.
set -euf

cd /brains 2>/dev/null || echo "BRAIN_DIR is not readable by user $(id -u), so only shipped brains can play." >&2
for brain in $(echo "$BRAINS" | tr , ' '); do set -- "$@" --brain "$brain"; done
for character in $(echo "$CHARACTERS" | tr , ' '); do set -- "$@" --character "$character"; done
for setting in $SETTINGS; do set -- "$@" --set "$setting"; done
export BOTCLIENT_CACHE=/cache NUMBA_CACHE_DIR=/cache/kernels
exec tini -- botclient guest server --lobby /lobby --memory /memory/memory.sqlite "$@"
