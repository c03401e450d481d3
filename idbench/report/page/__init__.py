"""report.html, one file that works offline, and the shorter view that a notebook shows."""
