"""A Dask cluster of real processes that use only loopback and serve no dashboard."""

import asyncio
import logging
import subprocess
import sys
import tempfile
from contextlib import contextmanager

HOST = "127.0.0.1"


@contextmanager
def cluster(workers):
    """Yield the scheduler's address and the workers' processes."""
    processes = []

    def start(*arguments):
        command = [sys.executable, "-P", __file__, *arguments]
        processes.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))

    with tempfile.TemporaryDirectory() as scratch:
        try:
            start()
            address = processes[0].stdout.readline().strip()
            assert address.startswith(f"tcp://{HOST}:"), "the scheduler did not start"
            for _ in range(workers):
                start(address, scratch)
            for process in processes[1:]:
                assert process.stdout.readline().startswith(f"tcp://{HOST}:"), "no worker"
            yield address, processes[1:]
        finally:
            for process in processes:
                process.kill()
                process.wait()
                process.stdout.close()


def _stay_on_loopback(event, arguments):
    """Stop a socket before it is aimed anywhere else, as Dask's defaults would aim one."""
    aims = event in ("socket.bind", "socket.connect", "socket.sendto")
    if aims and isinstance(arguments[1], tuple) and arguments[1][0] != HOST:
        raise SystemExit(f"{event} to {arguments[1]}")


async def _serve(address=None, scratch=None):
    from distributed import Scheduler, Worker

    logging.disable(logging.WARNING)

    class Node(Worker if address else Scheduler):
        def start_http_server(self, *_, **__):
            """Dask would open this port even with the dashboard off."""

    options = {"scheduler_ip": address, "nthreads": 1, "local_directory": scratch}
    pinned = {"host": HOST, "port": 0, "protocol": "tcp", "dashboard": False}
    async with Node(**pinned, **options if address else {}) as node:
        print(node.address, flush=True)
        await node.finished()


if __name__ == "__main__":
    sys.addaudithook(_stay_on_loopback)
    asyncio.run(_serve(*sys.argv[1:]))
