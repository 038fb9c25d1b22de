#!/bin/sh
# Run Compose on this checkout: $COMPOSE, else `docker compose`, else `docker-compose`, with a base image at hand.
set -eu
cd "$(dirname "$0")/.."

if [ -z "${COMPOSE:-}" ]; then
    if docker compose version >/dev/null 2>&1; then
        COMPOSE="docker compose"
    elif command -v docker-compose >/dev/null; then
        COMPOSE=docker-compose
    else
        echo "error: Docker Compose is missing; install its plugin, or Debian's docker-compose." >&2
        exit 1
    fi
fi
BASE_IMAGE=$(docker/base-image.sh)
export BASE_IMAGE
exec $COMPOSE "$@"
