"""Peers that ask for a game and hang up."""

import socket

from tests.dxp.mocks import ACCEPTED, FirstMove, request, until


async def test_peers_that_have_gone_start_no_player_and_turn_nobody_away(rig, monkeypatch):
    monkeypatch.setattr("dxp_engine.server.dxp.PLACE_SECONDS", 60)
    started = []

    class Counted(FirstMove):
        async def start(self):
            started.append(self)

    async with rig.listening(Counted, max_connections=4) as address:
        for _ in range(100):
            with socket.create_connection((address.host, address.port)) as peer:
                peer.sendall(f"{request()}\0".encode())
        assert await (await rig.call(address)).ask(request()) == ACCEPTED
        await until(lambda: len({line.split()[0] for line in rig.lines if line[0] == "1"}) == 101)
        assert (len(started), rig.games_saved) == (1, 0)
