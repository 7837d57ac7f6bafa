"""On TCP a bad client loses its own place and nothing else. On stdio nothing times out."""

import asyncio
import logging
import random
import socket
import struct
import sys

import pytest

from dxp_engine.protocols.hub.codec import MAX_LINE_BYTES
from dxp_engine.transport.tcp import Address
from tests.dxp.mocks import until
from tests.effort import DROPS, FULL_SIZE, Holdings
from tests.hub.wire import PATIENCE, connected, engine_process, server


@pytest.fixture(autouse=True)
def no_tracebacks(caplog):
    caplog.set_level(logging.INFO)
    yield
    assert not [record for record in caplog.get_records("call") if record.exc_info]


async def plays(client):
    client.send('pos moves="32-28"', "level depth=2", "go think")
    assert (await client.until("done"))[-1].startswith("done move=1")


async def send_until_logged(client, data, gap, cause, caplog):
    async with asyncio.timeout(2 * PATIENCE):
        while cause not in caplog.text:
            if (
                not client.writer.is_closing()
                and not client.writer.transport.get_write_buffer_size()
            ):
                client.writer.write(data)
            await asyncio.sleep(gap)


async def test_a_silent_client_is_told_why_it_loses_its_place():
    flags = "--listen", "127.0.0.1:0", "--max-connections", "1", "--idle-timeout", "0.5"
    async with engine_process(*flags) as (process, output):
        address = Address.parse((await output.until("listening"))[-1].split()[-1])
        async with connected(address) as client:
            last_words = await asyncio.wait_for(client.reader.read(), PATIENCE)
        assert last_words == b'error message="no command for 0.5 s (idle-timeout)"\n'
        await asyncio.wait_for(process.stderr.readuntil(b"; connection closed"), PATIENCE)
        async with connected(address) as client:
            await plays(client)


async def test_idleness_begins_when_the_search_ends():
    async with server(1, idle=0.5) as address, connected(address) as client:
        client.send("go ponder")
        await asyncio.sleep(0.7)
        client.send("stop")
        assert (await client.until("done"))[-1].startswith("done move=")
        assert "idle-timeout" in (await client.until("error"))[-1]


async def test_commands_keep_a_client_in_its_place_however_they_are_split():
    async with server(1, idle=0.6, line=0.6) as address, connected(address) as client:
        client.writer.write(b"pi")
        for _ in range(40):
            client.writer.write(b"ng\npi")
            assert await client.until("pong") == ["pong"]
            await asyncio.sleep(0.02)


async def test_stdio_never_times_out():
    async with engine_process("--idle-timeout", "0.1") as (_, client):
        await plays(client)
        await asyncio.sleep(0.3)
        await plays(client)


async def test_junk_is_ignored_and_is_no_sign_of_life(caplog):
    junk = random.Random(1).randbytes(4000) + b"\n"
    async with server(1, idle=0.5) as address:
        async with connected(address) as client:
            client.writer.write(junk)
            await plays(client)
            await send_until_logged(client, junk, 0.02, "idle-timeout", caplog)
        async with connected(address) as client:
            await plays(client)


@pytest.mark.parametrize(
    ("data", "gap"),
    [
        pytest.param(b"x" * MAX_LINE_BYTES, 0.05, id="endless"),
        pytest.param(b"x", 1 if FULL_SIZE else 0.02, id="dripping"),
    ],
)
async def test_a_line_with_no_end_closes_that_connection_alone(caplog, data, gap):
    timeouts = {} if FULL_SIZE else {"line": 0.2}
    async with server(2, **timeouts) as address, connected(address) as bystander:
        async with connected(address) as culprit:
            await plays(culprit)
            await send_until_logged(culprit, data, gap, "line too slow", caplog)
        async with connected(address) as client:
            await plays(client)
        await plays(bystander)


async def test_a_client_that_never_reads_is_closed_alone(caplog):
    timeouts = {} if FULL_SIZE else {"write": 0.1}
    long_errors = f"set-param name=variant value={'x' * 1000}\n".encode() * 200
    async with server(2, **timeouts) as address, connected(address) as bystander:
        async with connected(address) as culprit:
            culprit.writer.get_extra_info("socket").setsockopt(
                socket.SOL_SOCKET, socket.SO_RCVBUF, 1024
            )
            culprit.writer.transport.pause_reading()
            await send_until_logged(culprit, long_errors, 0.005, "does not read", caplog)
            culprit.writer.transport.abort()
        async with connected(address) as client:
            await plays(client)
        await plays(bystander)


async def test_drops_in_mid_game_leave_nothing_behind(caplog):
    async with server(1) as address:
        tasks, holdings = len(asyncio.all_tasks()), Holdings()
        for number in range(DROPS):
            async with connected(address) as client:
                await plays(client)
                client.send(["go ponder", "go analyze", "pos"][number % 3], "ping")
                await client.until("pong")
                if number % 2:
                    reset_on_close(client)
            await until(lambda: len(asyncio.all_tasks()) == tasks)
        assert caplog.text.count(" left: ") == DROPS
        await until(holdings.are_back)
        async with connected(address) as client:
            await plays(client)


def reset_on_close(client):
    linger = struct.pack("hh" if sys.platform == "win32" else "ii", 1, 0)
    client.writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
