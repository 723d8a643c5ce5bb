import asyncio
import socket

import httpx
import pytest
from starlette.responses import Response

from trellis.web.guard import Guard


@pytest.mark.parametrize(
    ("host", "status"),
    [("192.0.2.7:80", 200), ("localhost", 200), (socket.gethostname(), 200), ("board.example", 403), ("", 403)],
)
def test_a_shared_server_answers_to_addresses_and_to_its_own_name_only(host, status):
    transport = httpx.ASGITransport(Guard(Response(), "0.0.0.0"))
    request = httpx.Request("GET", "http://localhost/", headers={"host": host})
    assert asyncio.run(transport.handle_async_request(request)).status_code == status
