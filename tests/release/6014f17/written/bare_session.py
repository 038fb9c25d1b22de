"""A loop of a user's own, on a server of its own: python bare_session.py"""

import asyncio

from botclient import Chat, Controls, JoinOptions, LocalServer, ServerOptions, connect


async def main() -> None:
    with LocalServer(ServerOptions("oa_dm4", speed=5)) as server:
        async with connect(server.address, JoinOptions(name="bot-bare")) as link:
            await link.advance()
            link.say("hello")
            while not (heard := link.world.events_of(Chat)):
                await link.act(Controls())
                await link.advance()
            print(f"{heard[0].name}: {heard[0].text}")


asyncio.run(main())
