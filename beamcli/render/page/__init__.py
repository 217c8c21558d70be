"""The trace as one HTML file. The page's own markup, styles and scripts are in assets/."""
