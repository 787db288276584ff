"""Navigation, and the frame around every page."""

from pathlib import Path

import streamlit as st

from pages.server.plotly_script import PLOTLY_ROUTE
from pages.server.queue import QUEUE
from pages.server.start import load_in_background, wait_until_loaded
from pages.server.tab_route import TAB_ROUTE

PAGES = Path(__file__).parent / "pages"

MENU = {
    "": [
        ("kmeans", "K-means"),
        ("data", "Data"),
        ("distances", "Distances"),
    ],
    "Results": [
        ("clusters", "Who is in them?"),
        ("choose_k", "How many?"),
        ("trust", "Can I trust them?"),
        ("geometry", "Geometry"),
        ("take_away", "Take them away"),
        ("label", "Label a new file"),
    ],
    "More methods": [
        ("hierarchical", "Hierarchical"),
        ("spanning_tree", "Spanning tree"),
        ("fuzzy_cmeans", "Fuzzy c-means"),
        ("fuzzy_equivalence", "Fuzzy equivalence"),
        ("ordered", "Ordered partition"),
        ("kmedoids", "K-medoids"),
        ("density", "Density"),
        ("mixture", "Gaussian mixture"),
        ("graph", "Neighbour graph"),
        ("compare", "Compare"),
    ],
    "Learn": [
        ("lessons", "Lessons"),
        ("hands_on", "Hands on"),
        ("race", "Race"),
        ("glossary", "Glossary"),
    ],
}


def main() -> None:
    with QUEUE.take():
        _show_page()


def _show_page() -> None:
    st.set_page_config("Flockview", PAGES / "assets" / "icon.svg", layout="wide")
    sections = {
        section: [
            st.Page(PAGES / f"{name}.py", title=title, default=name == "kmeans") for name, title in entries
        ]
        for section, entries in MENU.items()
        if entries
    }
    sections[""].append(st.Page(PAGES / "profiles.py", visibility="hidden"))
    sections[""].append(st.Page(PAGES / "latent_classes.py", title="Latent classes", visibility="hidden"))
    page = st.navigation(sections, position="top", expanded=True)
    wait_until_loaded()
    from pages.server.frame import show

    show(page)


# Without st.App, a link to a page on a cold server would skip this file.
app = st.App(main, lifespan=load_in_background, routes=[PLOTLY_ROUTE, TAB_ROUTE])

if __name__ == "__main__":
    main()
