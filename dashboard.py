"""Start with: streamlit run dashboard.py"""

import streamlit as st

from recommender.ui import server

app = st.App(
    server.draw_page, routes=server.ROUTES, middleware=server.MIDDLEWARE, lifespan=server.lifespan
)
