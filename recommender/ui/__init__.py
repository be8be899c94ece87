"""The Streamlit pages and the card component."""
