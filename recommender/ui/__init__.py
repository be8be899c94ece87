"""The dashboard. app.py draws the frame, and tab.py has what a browser tab remembers."""
