"""Every term in a sentence, with its formula and its Chinese textbook name."""

import streamlit as st

from core.glossary import find_terms
from pages.controls.widgets import choice
from pages.panels.text import heading, plain

heading("Glossary", lead="Each term in one sentence, with its formula and its name in Chinese textbooks.")

with st.container(horizontal=True, vertical_alignment="center"):
    sought = choice(
        st.text_input,
        "Find a term",
        "glossary_search",
        "",
        placeholder="Find a term, in English or 中文",
        icon=":material/search:",
        label_visibility="collapsed",
        width=380,
    )
    with st.popover("What the letters mean", type="tertiary", icon=":material/help:"):
        st.markdown(
            r"""
- $x$ and $y$ are two rows, and $d_{ij}$ is the distance between rows $i$ and $j$.
- A table has $n$ rows and $m$ columns. In fuzzy c-means, $m$ is the fuzziness.
- A cluster $G$ has $n_G$ rows, the average $\bar x$ and the centre $c$.
- $W$ is the scatter within clusters, and $B$ the scatter between them.
"""
        )

terms = find_terms(sought)
if not terms:
    st.info(f"No term mentions “{plain(sought)}”. Try a shorter word.")
else:
    # One table, not an element for each term: the browser draws it several times sooner.
    lines = []
    for term in terms:
        also = f":small[Also: {term.also}.]" if term.also else ""
        lines.append(f"| **{term.name}** | {term.chinese} | {term.meaning} {also} | {term.inline_formula} |")
    with st.container(key="glossary"):
        st.markdown("\n".join(["| Term | 中文 | Meaning | Formula |", "|---|---|---|---|", *lines]))
