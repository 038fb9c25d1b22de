# A timed match: a real OpenArena server, and bots in containers of their own. docs/guides/containers.md lists the variables.
#   docker compose up                              plays it, and leaves the outcome in results/
#   docker compose up --exit-code-from server      also exits with the match's status
# While it runs, http://127.0.0.1:27980 shows the game.

x-confined: &confined
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-build: &build
  context: .
  dockerfile: docker/Dockerfile
  args:
    BASE_IMAGE: ${BASE_IMAGE:-debian:bookworm-slim}
    BRAIN_PACKAGES: ${BRAIN_PACKAGES:-}

services:
  server:
    <<: *confined
    build:
      <<: *build
      target: server
    command: start-server.sh
    # start-server.sh gives up root and these capabilities at once, to run as the owner of results/.
    user: ${SERVER_USER:-root}
    cap_add: [CHOWN, SETGID, SETUID]
    environment:
      MAP: ${MAP:-}
      MODE: ${MODE:-ffa}
      MINUTES: ${MINUTES:-2}
      SPEED: ${SPEED:-1}
      OPPONENTS: ${OPPONENTS-Sarge:3 Major:3 Grunt:3}
      CVARS: ${CVARS:-}
      BOTCLIENT_PASSWORD: ${GAME_PASSWORD:-}
    healthcheck:
      test: [CMD, healthy.sh]
      interval: 2s
      timeout: 5s
      retries: 5
      start_period: 90s
    networks: [arena, door]
    ports: ["127.0.0.1:${GAME_PORT-27960}:27960/udp", "127.0.0.1:${VIEWER_PORT-27980}:27980"]
    volumes:
      - lobby:/lobby
      - ${RESULTS:-./results}:/results
      - ./docker-compose.yml:/checkout:ro  # tells who should own a new results/

  bot:
    <<: *confined
    build:
      <<: *build
      target: bot
    command: start-bot.sh
    deploy:
      replicas: ${BOTS:-2}
    depends_on:
      server:
        condition: service_healthy
    environment:
      BRAINS: ${BRAINS:-}
      CHARACTERS: ${CHARACTERS:-}
      SETTINGS: ${SETTINGS:-}
      BOTCLIENT_PASSWORD: ${GAME_PASSWORD:-}
    networks: [arena]
    volumes:
      - lobby:/lobby
      - memory:/memory
      - cache:/cache
      - ${BRAIN_DIR:-.}:/brains:ro

  # A lasting server with a rotation, which bots keep filled: see docs/guides/fill.md. No port is published...
  #   docker compose up -d fill
  # ...unless you say so:
  #   docker compose -f docker-compose.yml -f docker/publish.yml up -d fill
  public:
    <<: *confined
    profiles: [fill]
    build:
      <<: *build
      target: server
    command: start-public.sh
    restart: unless-stopped
    environment:
      ROTATION: ${ROTATION:-aggressor:ffa oa_dm4:ffa mlca1:tdm oasago2:ctf}
      MINUTES: ${MINUTES:-10}
      SLOTS: ${SLOTS:-12}
      CVARS: ${CVARS:-}
      BOTCLIENT_PASSWORD: ${GAME_PASSWORD:-}
    networks: [arena]

  fill:
    <<: *confined
    profiles: [fill]
    build:
      <<: *build
      target: bot
    command: start-fill.sh
    depends_on: [public]
    restart: unless-stopped  # start-fill.sh stays idle after a ban
    environment:
      PLAYERS: ${PLAYERS:-}
      SKILL: ${SKILL:-}
      ROSTER: ${ROSTER:-}
      BOTCLIENT_PASSWORD: ${GAME_PASSWORD:-}
    healthcheck:
      test: [CMD, python3, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:9120/health')"]
      interval: 10s
      timeout: 5s
      start_period: 180s
    networks: [arena]
    volumes:
      - memory:/memory
      - cache:/cache
      - ${BRAIN_DIR:-.}:/brains:ro

  # An Unreal Tournament 2004 server, from your own copy of the game and the mod: see docs/guides/unreal.md.
  #   UT2004_DIR=... GAMEBOTS_DIR=... docker compose up ut2004
  ut2004:
    <<: *confined
    profiles: [ut2004]
    build:
      <<: *build
      dockerfile: docker/ut2004.Dockerfile
    init: true
    user: ${UT2004_USER:-10001:10001}
    tmpfs: ["/tmp:exec"]
    environment:
      MAP: ${MAP:-DM-TrainingDay}
      GAME_TYPE: ${GAME_TYPE:-BotDeathMatch}
      GAME_PASSWORD: ${GAME_PASSWORD:-}
    networks: [door]
    ports: ["127.0.0.1:3000-3002:3000-3002", "127.0.0.1:7777:7777/udp"]
    volumes:
      - ${UT2004_DIR:-/dev/null}:/game:ro
      - ${GAMEBOTS_DIR:-/dev/null}:/gamebots:ro

networks:
  arena:
    internal: true
  # An internal network cannot publish a port. This one can, and without masquerading it has no way out either.
  door:
    driver_opts:
      com.docker.network.bridge.enable_ip_masquerade: "false"

volumes:
  memory:  # what the bots have learned
  cache:  # compiled kernels and nav graphs
  lobby:  # where the server and the bots agree on names, the start and the end
