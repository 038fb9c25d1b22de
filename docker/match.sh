#!/bin/sh
# Build, play one match, remove its containers, and exit with the server's status. Arguments go to `up`.
set -eu
compose=$(dirname "$0")/compose.sh

"$compose" build
trap '"$compose" down' EXIT
trap 'exit 130' INT TERM
"$compose" up --no-build --force-recreate --exit-code-from server "$@" || {
    status=$?
    "$compose" logs --tail 1 server >&2  # Compose 1 shows nothing of a server that never became healthy
    exit $status
}
