"""Start with: streamlit run dashboard.py"""

from recommender.ui.app import main

if __name__ == "__main__":  # helper processes import this file too
    main()
