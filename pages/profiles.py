"""Links to this address open the page that describes the clusters."""

import streamlit as st

st.switch_page("pages/clusters.py", query_params=st.query_params.to_dict())
