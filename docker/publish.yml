# Opens the lasting server of docker-compose.yml to players on other machines.
services:
  public:
    networks: [arena, door]
    ports: ["${PUBLISH_ON:-0.0.0.0}:${GAME_PORT-27960}:27960/udp"]
