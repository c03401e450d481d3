"""Writing a table as LaTeX, Markdown, CSV or plain text. In each, a name stays text."""
