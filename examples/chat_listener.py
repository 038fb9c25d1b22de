"""Watch a server, print its chat and answer "!score": python examples/chat_listener.py localhost [MINUTES]"""

import asyncio
import sys

from botclient import Bot, Brain, Chat, Intent, JoinOptions, Team, World


class Listener(Brain):
    def step(self, world: World) -> Intent:
        intent = Intent()
        for chat in world.events_of(Chat):
            print(f"{chat.name}: {chat.text}", flush=True)
            if chat.text == "!score":
                scores = ", ".join(f"{world.name_of(player)} {score}" for player, score in world.scores.items())
                intent.say = scores or "Nobody is playing."
        return intent


if __name__ == "__main__":
    bot = Bot(Listener(), JoinOptions(name="bot-listener", team=Team.SPECTATOR))
    minutes = float(sys.argv[2]) if len(sys.argv) > 2 else None
    asyncio.run(bot.play(sys.argv[1], minutes))
