"""Visitors take turns, and their data goes when they do."""

import threading
from types import SimpleNamespace

import streamlit as st

from pages.server import memory, sessions
from pages.server.queue import RunQueue

from .driver import open_app, upload


def follow(turns):
    """Takes a turn on another thread, and gives the event of its getting one."""
    began = threading.Event()

    def run():
        with turns.take():
            began.set()

    threading.Thread(target=run, daemon=True).start()
    return began


def test_a_run_waits_for_the_one_before():
    turns = RunQueue(600)
    with turns.take():
        began = follow(turns)
        assert not began.wait(0.1)
    assert began.wait(60)


def test_a_run_that_outlasts_its_turn_holds_nobody_up():
    turns = RunQueue(0.01)
    with turns.take():
        assert follow(turns).wait(60)


def test_a_run_can_end_its_turn_early():
    turns = RunQueue(600)
    with turns.take():
        began = follow(turns)
        turns.end_turn()
        assert began.wait(60)


def test_a_visitor_is_forgotten_only_after_the_time_to_come_back(monkeypatch):
    clock, closed, here = SimpleNamespace(now=0.0), [], [True]
    monkeypatch.setattr(sessions, "is_connected", lambda visitor: here[0])
    monkeypatch.setattr(sessions, "close", closed.append)
    monkeypatch.setattr(memory, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(memory, "_last_seen", {})
    visit = upload(open_app(), "x,y\n1,2\n3,5\n8,1\n").session_state["visit"]
    allowed = st.get_option("server.disconnectedSessionTTL")
    for seconds, here[0] in ((10 * allowed, True), (allowed / 2, False)):
        clock.now += seconds
        memory.drop_leavers()
        assert not closed and "upload" in visit.projects
    clock.now += allowed / 2 - 1
    memory.drop_leavers()
    assert len(closed) == 1 and "upload" not in visit.projects


def test_the_app_works_when_streamlits_list_of_visitors_has_moved(monkeypatch):
    monkeypatch.delattr(st.runtime.Runtime, "is_active_session")
    app = open_app()
    assert not app.exception and not app.error and sessions.current() is None
