"""Start with: streamlit run dashboard.py"""

from recommender.ui.app import main

main()
