# Only what the game's server needs to run. The game and the mod are the user's own, and are mounted.
ARG BASE_IMAGE=debian:bookworm-slim
FROM ${BASE_IMAGE}
RUN apt-get update -qq && apt-get install -qq --no-install-recommends libstdc++5 >/dev/null \
    && apt-get clean && rm -rf /var/lib/apt/lists/*
COPY docker/start-ut2004.sh /usr/local/bin/
CMD ["sh", "/usr/local/bin/start-ut2004.sh"]
