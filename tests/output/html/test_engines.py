"""The page in Firefox and WebKit, at the widths of a laptop and a phone. A script in a page around it measures it."""

import json
import os
import shutil
import signal
import subprocess
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from queue import Queue
from threading import Thread

import pytest
from output.html.sample import LONG

from checks.output.html.page import render

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
WEBKIT = shutil.which("xvfb-run") and next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser"), None)


class Handler(SimpleHTTPRequestHandler):
    def do_POST(self):
        if self.path == "/found":
            self.server.found.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_error(410)

    def log_message(self, *_):
        pass


def firefox(port):
    """Our server is its proxy too, so that its own requests go nowhere."""
    settings = {"type": 1, "http": "127.0.0.1", "http_port": port, "ssl": "127.0.0.1", "ssl_port": port}
    settings |= {"failover_direct": False, "allow_bypass": False}
    settings = {f"network.proxy.{name}": value for name, value in settings.items()}
    settings |= {"network.dns.disabled": True, "network.connectivity-service.enabled": False}
    Path("profile").mkdir()
    Path("profile/user.js").write_text("".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in settings.items()))
    return [FIREFOX, "--headless", "--no-remote", "--profile", os.path.abspath("profile")]


def webkit(_):
    return ["xvfb-run", "--auto-servernum", WEBKIT]


@pytest.mark.parametrize(
    "command",
    [
        pytest.param(firefox, marks=pytest.mark.skipif(not FIREFOX, reason="needs firefox-esr")),
        pytest.param(webkit, marks=pytest.mark.skipif(not WEBKIT, reason="needs webkit2gtk-driver and xvfb")),
    ],
)
def test_the_page_is_set_and_keeps_its_place(command, checked, tmp_path):
    Path("report.html").write_text(render(checked({"notes.md": LONG}), None), encoding="utf-8")
    Path("index.html").write_text(f"<body><script>{Path(__file__).with_name('probe.js').read_text()}</script>")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        server.found, port = Queue(), server.server_port
        Thread(target=server.serve_forever, daemon=True).start()
        environment = os.environ | {"HOME": str(tmp_path), "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        browser = subprocess.Popen([*command(port), f"http://127.0.0.1:{port}/"], env=environment, process_group=0)
        try:
            found = server.found.get(timeout=240)
        finally:
            os.killpg(browser.pid, signal.SIGTERM)
            browser.wait()
            server.shutdown()
    good = dict.fromkeys(["fits", "beside", "stacked", "stays"], True)
    assert found == [good | {"font": ["loaded"], "card": ["lower"]}] * 2
