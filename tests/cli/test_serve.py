import json
import re
import signal
import socket
import subprocess
import sys

import httpx

from tests.support import run


def test_serve_listens_on_loopback_opens_a_browser_and_ends_quietly_in_mid_search(tmp_path, monkeypatch):
    browser = tmp_path / "browser"
    browser.write_text('#!/bin/sh\necho "opened $1"\n')
    browser.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(browser))
    command = [sys.executable, "-m", "trellis.cli", "serve", "centerpede", "--port", "0", "--threads", "1"]
    with subprocess.Popen([*command, "--time", "3600"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline().decode())[0]
            assert process.stderr.readline().decode() == f"opened {url}\n"
            with httpx.Client(base_url=url, trust_env=False, timeout=120) as client:
                start = client.get("api/launch").json()["game"]["start"]
                with client.stream("POST", "api/analyze", json={"start": start}) as response:
                    lines = response.iter_lines()
                    assert 0 < json.loads(next(lines))["value"] < 1
                    process.send_signal(signal.SIGINT)
                    assert (process.wait(120), process.stderr.read()) == (0, b"")
        finally:
            process.kill()


def test_a_port_in_use_and_a_bad_file_are_refused(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("serve", "--no-browser", "--port", taken.getsockname()[1])
    assert result.returncode == 2
    assert "already in use" in result.stderr
    for name in ("missing.jsonl", "long" * 80):
        result = run("serve", "--no-browser", tmp_path / name)
        assert (result.returncode, name[:12] in result.stderr) == (2, True)
