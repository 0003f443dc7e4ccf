"""Each guard, against a server that the test run started."""

import os
import re
import shlex
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import httpx
import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.review_server import serving
from reelmatch.library.films import add_film
from reelmatch.page.app import ROUTERS
from tests.footage import write_shots
from tests.page.visitor import Client, open_alignment, press

MARKUP = "<img src=x onerror=\"document.title='ran'\">"


@pytest.fixture
def stranger(server):
    """Can reach the port, as any user of the machine can, but has no key."""
    with httpx.Client(base_url=server.origin, trust_env=False) as client:
        yield client


def test_it_listens_on_loopback_only(server):
    sockets = psutil.Process(server.process.pid).net_connections("all")
    assert [each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN] == ["127.0.0.1"]


@pytest.mark.parametrize("host", ["other.test", "127.0.0.1.other.test", "localhost.other.test:80", ""])
def test_a_foreign_host_is_refused_even_with_the_key(client, server, host):
    for path in "films", server.origin:
        assert client.get(path, headers={"host": host}).status_code == 403


@pytest.mark.parametrize("origin", ["http://other.test", "null", "http://127.0.0.1:1", "http://127.0.0.1"])
def test_a_foreign_origin_is_refused_even_with_the_key(client, server, origin):
    for method in "POST", "OPTIONS":
        answer = client.request(method, "folder", json={}, headers={"origin": origin})
        assert answer.status_code == 403
        assert "access-control-allow-origin" not in answer.headers
    assert client.post("folder", json={}, headers={"origin": server.origin}).status_code == 200


def test_no_route_answers_without_the_key(stranger, studio):
    routes = [route for router in ROUTERS for route in router.routes]
    assert len(routes) > 20
    for route in routes:
        path = re.sub(r"{\w+}", "1", route.path.replace("{film_id}", studio.entry.id))
        for headers in {}, {"x-reelmatch-key": "guess"}, {"x-reelmatch-key": "é".encode()}:
            assert stranger.request(*route.methods, path, headers=headers).status_code == 401, path


def test_what_is_open_holds_no_key_and_cannot_be_framed(stranger, server):
    answer = stranger.get("/")
    assert server.key not in answer.text + str(answer.headers)
    assert "frame-ancestors 'none'" in answer.headers["content-security-policy"]
    for path in "/static/%2e%2e/guard.py", "/static/..%2fguard.py", "/?name=../guard.py":
        assert stranger.get(path).status_code == 404


def test_the_page_is_locked_without_the_key(visit, server):
    page = visit(server, address=server.origin)
    expect(page.get_by_role("heading", name="This page is locked")).to_be_visible()
    assert "reel.mp4" not in page.content()


@pytest.mark.skipif(sys.platform == "win32", reason="reads POSIX permissions")
def test_the_key_reaches_the_browser_by_a_private_file_and_not_its_command_line(visit, server, tmp_path):
    told, recorder = tmp_path / "told", tmp_path / "browser"
    recorder.write_text(f'#!/bin/sh\necho "$@" > {shlex.quote(str(told))}\n')
    recorder.chmod(0o700)
    with serving(tmp_path / "library", options=(), BROWSER=str(recorder)) as own:
        while not (told.exists() and (address := told.read_text().strip())):
            assert own.process.poll() is None
            time.sleep(0.02)
        assert own.key != server.key
        assert own.key not in address + " ".join(psutil.Process(own.process.pid).cmdline())
        launcher = Path(address.removeprefix("file://"))
        for folder in launcher.parent, tmp_path / "library":
            assert folder.stat().st_mode & 0o077 == 0
        page = visit(own, address=address)
        expect(page.get_by_role("heading", name="Start with some footage")).to_be_visible()
        assert own.key not in page.url
    assert not launcher.parent.exists()


def test_another_port_of_this_machine_learns_nothing(visit, server, studio):
    heard = []

    class Neighbour(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(self.path + str(self.headers))
            self.send_response(200)
            self.send_header("content-type", "text/html")
            self.end_headers()
            self.wfile.write(b"<h1>Neighbour</h1>")

    page = open_alignment(visit, server, studio.view)
    with HTTPServer(("127.0.0.1", 0), Neighbour) as neighbour:
        threading.Thread(target=neighbour.serve_forever, args=(0.02,), daemon=True).start()
        origin = f"http://127.0.0.1:{neighbour.server_port}"
        other = visit(server._replace(origin=origin), address=origin)
        assert other.evaluate("localStorage.length + sessionStorage.length") == 0
        other.close()
        neighbour.shutdown()
    assert heard
    assert server.key not in str(heard)
    assert page.context.cookies() == []


def test_media_goes_by_id_with_ranges_and_its_key_opens_nothing_else(client, stranger, server, studio):
    url = client.work(f"films/{studio.entry.id}/source")["url"]
    part = stranger.get(url, headers={"range": "bytes=100-199"})
    assert (part.status_code, part.content) == (206, studio.film.read_bytes()[100:200])

    media_key = url.split("/")[2]
    assert server.key not in url
    assert stranger.get("/api/films", headers={"x-reelmatch-key": media_key}).status_code == 401
    for name in "0" * 64, "..", "%2e%2e", str(studio.script).replace("/", "%2f"), "' OR 1=1 --":
        assert stranger.get(f"/media/{media_key}/{name}/film").is_client_error
        assert client.get(f"films/{name}/frames/0").is_client_error
    assert stranger.get(url.replace("/film", "/library.sqlite")).is_client_error


def test_a_file_put_in_a_films_place_is_not_served(side, tmp_path):
    entry = add_film(side.library, write_shots(tmp_path / "film.mp4"))
    with Client(side.server) as client:
        url = side.server.origin + client.work(f"films/{entry.id}/source")["url"]
        entry.film.path.write_text("private")
        answer = client.get(url)
    assert answer.is_client_error
    assert "private" not in answer.text


@pytest.mark.skipif(sys.platform != "linux", reason="other systems forbid these file names")
def test_script_text_and_file_names_stay_text(visit, side, tmp_path):
    film = write_shots(tmp_path / "film.mp4", (12,)).rename(tmp_path / (MARKUP + os.fsdecode(b"\xff.mp4")))
    script = tmp_path / f"{MARKUP}.txt"
    script.write_text(f"He types {MARKUP} & waits.\n")
    page = visit(side.server)
    press(page, "a")
    page.get_by_label("Path").fill(str(tmp_path / "missing"))
    add_film(side.library, film)
    press(page, "Enter")
    expect(page.locator("#notices")).to_contain_text("no file or folder")
    page.get_by_role("button", name="Add a script").click()
    page.get_by_role("button", name=script.name).dblclick()
    expect(page.locator(".line .words")).to_have_text(f"He types {MARKUP} & waits.")
    expect(page.get_by_role("heading", level=1)).to_have_text(f"{MARKUP}\ufffd.mp4")
    assert page.locator("main img").count() == 0
    assert page.title() == "Alignment · reelmatch"


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("folder", {"path": "a\0b"}),
        ("folder", {"path": "/no/such/folder"}),
        ("excerpt", {"stretches": []}),
        ("cuts", {"top": "many"}),
        ("alignments/none/pins", {"line": 0, "was": None, "to": [], "since": 0}),
    ],
)
def test_a_malformed_request_gets_a_message(client, path, body):
    answer = client.post(path, json=body)
    assert answer.is_client_error
    assert answer.json()["error"]


@pytest.mark.parametrize(("line", "to"), [(99, []), (0, [[5, 5]]), (0, [[0, 10**30]]), (-1, [])])
def test_a_pin_outside_the_script_or_the_film_is_refused(client, studio, line, to):
    change = {"line": line, "was": None, "to": to, "since": 0}
    assert client.post(f"alignments/{client.align(studio)['id']}/pins", json=change).is_client_error
    assert studio.library.decisions(studio.entry.id, "pin") == {}
