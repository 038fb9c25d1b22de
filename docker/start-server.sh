#!/bin/sh
# Turn the variables of docker-compose.yml into `botclient host`, run as the owner of /results.
set -euf

# Only root can find a way into a folder of the host, whoever owns it. Nothing else runs as root.
if [ "$(id -u)" = 0 ]; then
    if [ "$(stat -c %u /results)" = 0 ] && [ -z "$(ls -A /results 2>&1)" ]; then  # Docker has just made it
        chown --reference=/checkout /results
    fi
    owner=$(stat -c %u:%g /results)
    if [ "${owner%:*}" = 0 ]; then  # it stays root's, and our group is let in
        owner=10001:10001
        [ -n "$(find /results -maxdepth 0 -perm -o=rwx)" ] || { chgrp 10001 /results && chmod g+rwx /results; }
    fi
    exec setpriv --reuid "${owner%:*}" --regid "${owner#*:}" --clear-groups "$0"
fi

set -- --mode "$MODE" --minutes "$MINUTES" --speed "$SPEED" ${MAP:+--map "$MAP"}
for opponent in $(echo "$OPPONENTS" | tr , ' '); do set -- "$@" --native "$opponent"; done
for cvar in $CVARS; do set -- "$@" --cvar "$cvar"; done
exec tini -- botclient host --lobby /lobby --out /results --listen 0.0.0.0 --watch-port 27980 "$@"
