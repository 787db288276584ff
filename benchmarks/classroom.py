"""Thirty visitors with different tables on one local server, while one more runs a heavy job.

Visitors speak Streamlit's own protocol, since thirty browsers would only measure the machine that runs them.
"""

import asyncio
import statistics
import time
import urllib.request
from collections.abc import Iterator
from typing import Any

import pandas as pd
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

from core.tables.generators import Blueprint
from tests.browser.driver import serving

from .browser import link
from .harness import Line, duration
from .inputs import make_rows

VISITORS, ROUNDS, SECONDS_BETWEEN_CLICKS, MOST_SECONDS = 30, 4, 6.0, 240
# Uploads here carry no browser cookie, and leavers are forgotten within seconds instead of minutes.
SECONDS_TO_FORGET = 16
FLAGS = ("--server.enableXsrfProtection=false", "--server.disconnectedSessionTTL=10")


class Visitor:
    def __init__(self, address: str, socket: Any) -> None:
        self.address, self.socket, self.session, self.seen = address, socket, "", bytearray()
        self.widgets: dict[str, str] = {}
        self.states: dict[str, WidgetState] = {}
        self.errors = 0

    async def ask(self, page: str = "", query: str = "") -> None:
        message = BackMsg()
        message.rerun_script.page_name, message.rerun_script.query_string = page, query
        message.rerun_script.widget_states.widgets.extend(self.states.values())
        await self.socket.send(message.SerializeToString())

    async def answer(self, kind: str = "script_finished") -> ForwardMsg:
        while True:
            data = await self.socket.recv()
            message = ForwardMsg.FromString(data)
            self.seen += data
            self.session = message.new_session.initialize.session_id or self.session
            element = message.delta.new_element
            if name := element.WhichOneof("type"):
                self.errors += name == "exception" or (
                    name == "alert" and element.alert.format == element.alert.ERROR
                )
                if identity := getattr(getattr(element, name), "id", ""):
                    self.widgets[identity.split("-")[2]] = identity  # its key, without any version
            if (
                message.WhichOneof("type") == kind
                and message.script_finished != message.FINISHED_EARLY_FOR_RERUN
            ):
                return message

    async def rerun(self, page: str = "", query: str = "") -> float:
        began = time.perf_counter()
        await self.ask(page, query)
        await self.answer()
        return time.perf_counter() - began

    def set(self, key: str, **value: Any) -> WidgetState:
        self.states[key] = WidgetState(id=self.widgets[key], **value)
        return self.states[key]

    async def upload(self, name: str, content: bytes) -> float:
        self.set("source").string_array_value.data.append("Upload")
        await self.rerun()
        request = BackMsg(
            file_urls_request={"request_id": name, "file_names": [name], "session_id": self.session}
        )
        await self.socket.send(request.SerializeToString())
        urls = (await self.answer("file_urls_response")).file_urls_response.file_urls[0]
        head = f'--cut\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
        form = {"Content-Type": "multipart/form-data; boundary=cut"}
        put = urllib.request.Request(
            self.address + urls.upload_url, head.encode() + content + b"\r\n--cut--\r\n", form, method="PUT"
        )
        await asyncio.to_thread(urllib.request.build_opener(urllib.request.ProxyHandler({})).open, put)
        self.set("file").file_uploader_state_value.uploaded_file_info.add(
            name=name, file_id=urls.file_id, file_urls=urls
        )
        return await self.rerun()


def joining(address: str) -> Any:
    return connect(
        address.replace("http", "ws") + "/_stcore/stream", max_size=None, proxy=None, ping_interval=None
    )


def secret(number: int) -> str:
    return f"secret{number:03}"


async def pupil(address: str, number: int) -> tuple[Visitor, list[float]]:
    frame = pd.DataFrame(make_rows("overlapping", 200 + 150 * number, 2 + number % 5, seed=number).round(3))
    await asyncio.sleep(SECONDS_BETWEEN_CLICKS * number / VISITORS)
    async with joining(address) as socket:
        visitor = Visitor(address, socket)
        await visitor.rerun()
        times = [
            await visitor.upload("class.csv", frame.add_prefix(secret(number)).to_csv(index=False).encode())
        ]
        for k in range(4, 4 + ROUNDS):
            await asyncio.sleep(SECONDS_BETWEEN_CLICKS)
            visitor.set("k", int_value=k)
            times.append(await visitor.rerun())
        visitor.states.clear()  # as a browser does on a new page
        await visitor.rerun("clusters")
        visitor.set("name_0", string_value=f"{secret(number)}named")
        await visitor.rerun("clusters")
        visitor.states.clear()
        await visitor.rerun("clusters")
    return visitor, times


async def heavy(address: str) -> None:
    async with joining(address) as socket:
        await Visitor(address, socket).rerun(query=link(Blueprint("uniform", 1_000_000, 8), 60)[2:])


async def lesson(
    address: str, server: psutil.Process, with_heavy_job: bool
) -> tuple[list[tuple[Visitor, list[float]]], int]:
    job = asyncio.ensure_future(heavy(address) if with_heavy_job else asyncio.sleep(0))
    pupils, peak = asyncio.gather(*(pupil(address, number) for number in range(VISITORS))), 0
    while not pupils.done():
        peak = max(peak, server.memory_info().rss)
        await asyncio.sleep(0.2)
    job.cancel()
    return pupils.result(), peak


async def fidget(address: str, server: psutil.Process) -> tuple[bool, float]:
    """Change k ten times during a long fit. Is the last k shown, and how busy is the server after?"""
    async with joining(address) as socket:
        visitor = Visitor(address, socket)
        await visitor.rerun(query=link(Blueprint("uniform", 500_000, 8), 2)[2:])
        for k in (*range(60, 70), 3):
            visitor.set("k", int_value=k)
            await visitor.ask()
            await asyncio.sleep(0.3)
        visitor.seen.clear()
        await visitor.answer()
        return b"find 3 clusters" in visitor.seen, await asyncio.to_thread(server.cpu_percent, 2)


def _spread(times: list[float]) -> str:
    slow = sorted(times)[int(0.95 * len(times))]
    return f"median {duration(statistics.median(times))}, 95% within {duration(slow)}"


def run() -> Iterator[Line]:
    with serving(*FLAGS) as (address, process):
        server = psutil.Process(process.pid)

        def bounded(work: Any) -> Any:
            return asyncio.run(asyncio.wait_for(work, MOST_SECONDS))

        bounded(pupil(address, 0))
        before = server.memory_info().rss
        for with_heavy_job in (False, True):
            pupils, peak = bounded(lesson(address, server, with_heavy_job))
            uploads, clicks = [own[0] for _, own in pupils], [each for _, own in pupils for each in own[1:]]
            faults = sum(visitor.errors for visitor, _ in pupils)
            faults += sum(
                (f"{secret(owner)}{part}".encode() in visitor.seen) != (owner == number)
                for number, (visitor, _) in enumerate(pupils)
                for owner in range(VISITORS)
                for part in ("", "named")
            )
            yield Line(
                f"{VISITORS} visitors, {'beside a 1,000,000-row fit' if with_heavy_job else 'by themselves'}",
                f"uploads: {_spread(uploads)}; changes of k: {_spread(clicks)}; {faults} errors or leaks",
                "none",
                not faults,
            )
            time.sleep(SECONDS_TO_FORGET)
            after = server.memory_info().rss
            yield Line(
                "server memory: at first, at the peak, after they left",
                ", ".join(f"{size / 1e6:.0f} MB" for size in (before, peak, after)),
                "most comes back",
                after - before < (peak - before) / 2,
            )
        fresh, busy = bounded(fidget(address, server))
        yield Line(
            "ten quick changes during a long fit",
            f"last k shown: {fresh}; {busy:.0f}% of a core busy after",
            "idle",
            fresh and busy < 20,
        )
