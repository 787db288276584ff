"""The plain app to beat: scikit-learn stepped one iteration at a time, drawn by plotly.express.

It draws as many points as Flockview does, and no more frames. With ?rows=0 it is a one-chart app.
"""

import plotly.express as px
import streamlit as st

MOST_DRAWN, MOST_FRAMES = 20_000, 32

rows = int(st.query_params.get("rows", 0))
st.title("Baseline")
if not rows:
    st.plotly_chart(px.scatter(x=[1, 2, 3], y=[3, 1, 2]))
    st.stop()

import numpy as np  # noqa: E402
import pandas as pd  # noqa: E402
from sklearn.cluster import KMeans  # noqa: E402

k = st.sidebar.number_input("Number of clusters", 1, 50, 4)
X = st.cache_resource(lambda path: np.load(path))(st.query_params["path"])
drawn = np.random.default_rng(0).permutation(rows)[:MOST_DRAWN]
steps, start = [], "k-means++"
while len(steps) < 300:
    model = KMeans(k, init=start, n_init=1, max_iter=1, random_state=0).fit(X)
    if steps and (model.labels_ == steps[-1]).all():
        break
    steps.append(model.labels_)
    start = model.cluster_centers_
shown = np.unique(np.linspace(0, len(steps) - 1, MOST_FRAMES).astype(int))
frames = pd.concat(
    pd.DataFrame(
        {"x": X[drawn, 0], "y": X[drawn, 1], "cluster": steps[step][drawn].astype(str), "step": step}
    )
    for step in shown
)
st.plotly_chart(px.scatter(frames, x="x", y="y", color="cluster", animation_frame="step"))
