import select
import socket
import socketserver
import threading
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from huggingface_hub import constants, try_to_load_from_cache

from mock_hub import MockHub
from virgola.errors import ModelError
from virgola.inference.building.backbone import fetch_backbone, missing_bytes
from virgola.inference.progress import quietly

NAME, CONTENT = "model.safetensors", Random(0).randbytes(200_000)
SIZE = len(CONTENT)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with MockHub(tmp_path) as hub:
        hub.serve_this_process(monkeypatch)
        hub.backbone = hub.add("some/model", {NAME: CONTENT})
        yield hub


def fetch(hub, report=quietly):
    path = fetch_backbone(hub.backbone, None, report, "virgola download it")[NAME]
    assert path.read_bytes() == CONTENT
    assert not list(hub.cache.rglob("*.incomplete"))
    return path


def interrupt_half_way(hub):
    def report(message, done):
        if done >= 0.5:
            raise KeyboardInterrupt

    hub.cuts = 1
    with pytest.raises(KeyboardInterrupt):
        fetch(hub, report)
    [partial] = hub.cache.rglob("*.incomplete")
    return partial


def ranges(hub):
    return [request["Range"] for request in hub.requests]


def test_a_file_is_fetched_once_with_progress_and_the_hubs_client_finds_it(hub):
    shares = []
    assert missing_bytes(hub.backbone) == SIZE
    path = fetch(hub, lambda message, done: shares.append(done))
    assert shares == sorted(set(shares)) and shares[-1] == 1
    assert (fetch(hub), len(hub.requests), missing_bytes(hub.backbone)) == (path, 1, 0)
    assert try_to_load_from_cache("some/model", NAME, revision=hub.backbone.revision) == str(path)


def test_a_cut_download_goes_on_from_where_it_was_cut(hub):
    hub.cuts = 2
    fetch(hub)
    assert ranges(hub) == [None, f"bytes={SIZE // 2}-", f"bytes={SIZE * 3 // 4}-"]


def test_the_next_run_resumes_and_clears_away_orphans(hub):
    partial = interrupt_half_way(hub)
    partial.with_suffix(".0a1b2c3d.incomplete").write_bytes(b"left by the hub's client")
    fetch(hub)
    assert ranges(hub) == [None, f"bytes={SIZE // 2}-"]


def test_a_hub_that_sends_only_whole_files_is_served_or_given_up(hub):
    hub.ranges, hub.cuts = False, 99
    with pytest.raises(ModelError, match="could not be downloaded"):
        fetch(hub)
    hub.cuts = 0
    fetch(hub)


def test_a_stalled_download_is_given_up_and_can_be_resumed(hub, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(constants, "HF_HUB_DOWNLOAD_TIMEOUT", 0.1)
        hub.status = 503
        hub.stall()
        with pytest.raises(ModelError, match=r"Timeout.*run `virgola download it`"):
            fetch(hub)
    hub.status = None
    hub.resume()
    fetch(hub)


def test_wrong_bytes_are_fetched_again_and_never_kept(hub):
    hub.lies = 3
    with pytest.raises(ModelError, match="another hash"):
        fetch(hub)
    assert not [path for path in hub.cache.rglob("*") if path.is_file() and path.stat().st_size]
    fetch(hub)


@pytest.mark.parametrize(("status", "cause"), [(None, "another size"), (503, "answers 503")])
def test_a_page_in_place_of_the_file_does_not_cost_what_has_come(hub, status, cause):
    partial = interrupt_half_way(hub)
    hub.add("some/model", {NAME: b"<p>Sign in to use this network.</p>"})
    hub.ranges, hub.status = False, status
    with pytest.raises(ModelError, match=cause):
        fetch(hub)
    assert partial.read_bytes() == CONTENT[: SIZE // 2]


@pytest.mark.parametrize("linked", [False, True])
def test_a_damaged_file_is_repaired_with_or_without_symbolic_links(hub, linked):
    path = stored = fetch(hub)
    if linked:
        stored = path.rename(path.parents[2] / "blobs/weights")
        path.symlink_to(stored)
    stored.write_bytes(bytes(SIZE))
    hub.status = 503
    with pytest.raises(ModelError, match="is damaged"):
        fetch(hub)
    hub.status = None
    assert (fetch(hub).is_symlink(), stored.read_bytes()) == (linked, CONTENT)


def test_two_that_want_one_file_share_its_download(hub):
    hub.stall()
    with ThreadPoolExecutor() as pool:
        fetches = [pool.submit(fetch, hub) for _ in range(2)]
        assert hub.asked.wait(10)
        hub.resume()
    assert len({future.result() for future in fetches}) == len(hub.requests) == 1


@pytest.mark.parametrize(("private", "sent"), [(False, [None]), (True, [None, "Bearer made-up"])])
def test_the_token_is_sent_for_a_private_model_alone(hub, monkeypatch, private, sent):
    monkeypatch.setenv("HF_TOKEN", "made-up")
    hub.token = private and "made-up"
    fetch(hub)
    assert [request["Authorization"] for request in hub.requests] == sent


def test_a_cache_that_cannot_be_written_is_named(hub):
    hub.cache.write_text("a file, where the folder should be")
    with pytest.raises(ModelError, match=r"cannot be stored.*HF_HUB_CACHE"):
        fetch(hub)


class Socks(socketserver.BaseRequestHandler):
    """SOCKS 5 with no password. Every connection leads to the mock hub."""

    def handle(self):
        for answer in (b"\5\0", b"\5\0\0\1" + bytes(6)):
            self.server.heard.append(self.request.recv(512))
            self.request.sendall(answer)
        with socket.create_connection(self.server.hub.server_address) as onward:
            other = {self.request: onward, onward: self.request}
            while data := (ready := select.select(other, [], [])[0][0]).recv(65536):
                other[ready].sendall(data)


def test_a_socks_proxy_is_used(hub, monkeypatch):
    with socketserver.TCPServer(("127.0.0.1", 0), Socks) as proxy:
        proxy.hub, proxy.heard = hub, []
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setenv("http_proxy", f"socks5://127.0.0.1:{proxy.server_address[1]}")
        fetch(hub)
    assert proxy.heard[1].endswith(hub.server_port.to_bytes(2))
