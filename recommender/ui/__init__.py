"""The dashboard. app.py draws the frame, and tab.py has what a browser tab remembers."""

from pathlib import Path

COMPONENT_FOLDER = Path(__file__).with_name("component")
MODULES = "shortlist-modules"  # where the browser finds that folder
