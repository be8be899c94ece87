"""The dashboard for tests. It takes on the settings of whichever test is running."""

import json
import os
from pathlib import Path

import streamlit as st

from recommender.library import topics
from recommender.ui import server


def draw_page():
    if (file := Path("settings.json")).exists():
        settings = json.loads(file.read_text())
        for name in os.environ.keys() - settings.keys():
            if name.startswith("SHORTLIST_"):
                del os.environ[name]
        os.environ.update(settings)
    topics.MOST_PREPARED = 0  # or each test would start a process for topics that it never sees
    server.draw_page()


app = st.App(draw_page, routes=server.ROUTES, middleware=server.MIDDLEWARE)
