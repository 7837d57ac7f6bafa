import pytest

VISITOR = {"X-Forwarded-For": "192.0.2.9"}


async def is_host(client, headers=None):
    return (await (await client.get("/api/site", headers=headers)).json())["host"]


async def test_the_browser_on_the_servers_computer_is_the_hosts(client):
    assert await is_host(client)


@pytest.mark.parametrize("headers", [VISITOR, {"Forwarded": "for=x"}, {"Host": "board.test"}])
async def test_whoever_comes_through_a_proxy_is_a_visitor(serve, headers):
    assert not await is_host(await serve(allowed_hosts=("board.test",)), headers)


async def test_the_hosts_link_admits_another_device(serve):
    client = await serve(host_key="secret")
    assert (await client.get("/host/stale")).status == 403
    response = await client.get("/host/secret", allow_redirects=False)
    ((name, cookie),) = response.cookies.items()
    assert await is_host(client, VISITOR | {"Cookie": f"{name}={cookie.value}"})
    assert not await is_host(client, VISITOR | {"Cookie": f"{name}=stale"})
