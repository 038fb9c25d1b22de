# The images `server` and `bot`. What changes least comes first, so that an edit to the code rebuilds only the
# last layers. Nothing here needs BuildKit. Steps are few, as some storage drivers take seconds for each.
ARG BASE_IMAGE=debian:bookworm-slim

# A dedicated server draws nothing, so the packages of textures and player models stay out.
# A bot needs still less: the maps' geometry, the list of maps, and the characters of the game's own bots.
# zip exits with 12 when a pak holds none of these.
FROM ${BASE_IMAGE} AS game
RUN apt-get update -qq && apt-get install -qq --no-install-recommends zip && cd /tmp \
    && apt-get download -q -o APT::Sandbox::User=root ioquake3-server openarena-server openarena-data \
        openarena-081-maps openarena-081-misc openarena-085-data openarena-088-data \
    && for package in *.deb; do dpkg-deb --extract "$package" /server || exit; done \
    && rm -rf *.deb /var/lib/apt/lists/* /server/usr/lib/openarena-server/missionpack \
        /server/usr/share/games/openarena/missionpack \
    && find /server -xtype l -delete \
    && paks=share/games/openarena/baseoa && mkdir -p /bot/$paks && cd /server/usr/$paks \
    && for pak in *.pk3; do \
        zip -q --copy $pak --out /bot/$paks/$pak 'maps/*.bsp' 'botfiles/*' 'scripts/*.txt' 'scripts/*.arena' \
            >/tmp/zip.log || [ $? = 12 ] || { cat /tmp/zip.log; exit 1; }; \
    done \
    && cp -r /server/usr/share/doc /bot/share/

FROM ${BASE_IMAGE} AS python
ENV PYTHONPATH=/opt/botclient PATH=/opt/botclient/bin:$PATH PYTHONUNBUFFERED=1 PIP_BREAK_SYSTEM_PACKAGES=1 \
    PIP_CERT=/etc/ssl/certs/ca-certificates.crt PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore
RUN apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends python3-pip tini >/dev/null \
    && apt-get clean && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /tmp player \
    && install -d -o player -g player /cache /memory && install -d -m 777 /lobby

# A stage of its own, so that the libraries are installed again only when their list changes.
FROM python AS requirements
ARG BRAIN_PACKAGES
COPY pyproject.toml /
RUN python3 -c "import os, tomllib; project = tomllib.load(open('pyproject.toml', 'rb'))['project']; \
    print(*project['dependencies'], *os.environ.get('BRAIN_PACKAGES', '').split(), sep='\n')" > /requirements.txt

# Importing leaves bytecode for the modules in use, in a fraction of the time that compiling all of them takes.
FROM python AS libraries
COPY --from=requirements /requirements.txt /opt/
RUN pip install --quiet --no-compile -r /opt/requirements.txt \
    && cd /usr/local/lib/python3*/dist-packages && find numba numpy scipy -name tests -prune -exec rm -r {} + \
    && python3 -c "import aiohttp.web, construct, numba, pydantic.main, rich.table, scipy.sparse.csgraph, scipy.spatial, \
        structlog, typer; numba.njit(lambda: 0)()"
USER 10001:10001

FROM python AS code
COPY . /source
RUN pip install --quiet --no-deps --target /opt/botclient /source && cd /source/docker \
    && install -m 755 start-bot.sh start-server.sh start-fill.sh start-public.sh healthy.sh /opt/botclient/bin/

FROM libraries AS bot
COPY --from=game /bot /usr
COPY --from=code /opt/botclient /opt/botclient

FROM libraries AS server
COPY --from=game /server/usr /usr
COPY --from=code /opt/botclient /opt/botclient
