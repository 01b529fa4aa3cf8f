import os
import signal
import subprocess
import sys

import pytest

PROGRAM = """
import os, signal, sys, threading, time
from corefmap.core.errors import CorefmapError
from corefmap.core.parallel import spread

def in_worker():
    return os.getpid() != int(os.environ["PARENT"])

def square(number):
    time.sleep(0.01 * (number % 3) if in_worker() and number < 60 else 0.05 * (not in_worker()))
    return number * number, in_worker()

def refuse(_):
    if in_worker():
        raise CorefmapError("bad item", "mend it")
    time.sleep(0.05)

def die(_):
    os.kill(os.getpid(), signal.SIGKILL) if in_worker() else time.sleep(0.05)

def stall(_):
    if in_worker():
        os.write(1, b"busy\\n")
    time.sleep(600 if in_worker() else 0.05)

if __name__ == "__main__":
    os.environ["PARENT"] = str(os.getpid())
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    if sys.argv[2] == "threads":
        threading.Thread(target=time.sleep, args=(600,), daemon=True).start()
        os.register_at_fork(before=lambda: print("forked with threads", file=sys.stderr))
    try:
        squares, places = zip(*spread(globals()[sys.argv[1]], range(600), 2))
        print(squares == tuple(number * number for number in range(600)), places[0], places[-1])
    except CorefmapError as error:
        print(error)
"""


@pytest.fixture(params=["alone", "threads"])
def start(request, tmp_path):
    """A process with threads spawns its workers, as every process does on macOS."""
    script = tmp_path / "program.py"
    script.write_text(PROGRAM)
    started = []

    def run(work):
        command = [sys.executable, "-W", "error", script, work, request.param]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen(command, start_new_session=True, **pipes))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.wait()


def test_results_come_in_order_and_from_workers(start):
    assert start("square").communicate(timeout=60) == ("True False True\n", "")


def test_a_workers_error_is_raised_in_the_parent(start):
    assert start("refuse").communicate(timeout=60) == ("bad item; mend it\n", "")


def test_a_killed_worker_is_reported(start):
    out, err = start("die").communicate(timeout=60)
    assert ("a worker process was killed" in out, err) == (True, "")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_a_signal_to_the_process_and_then_to_its_group_ends_them_all(start, number):
    process = start("stall")
    assert process.stdout.readline() == "busy\n"
    os.kill(process.pid, number)
    os.killpg(process.pid, number)
    _, err = process.communicate(timeout=60)  # it returns once no worker holds the pipes
    assert process.returncode in (128 + number, -number)
    assert "Process" not in err


def test_workers_end_when_the_parent_is_killed(start):
    process = start("stall")
    assert process.stdout.readline() == "busy\n"
    process.kill()
    assert process.communicate(timeout=60)[1] == ""
