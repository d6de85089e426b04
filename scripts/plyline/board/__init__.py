"""`board`: a page that plays and analyses, and the server that joins it to an engine."""
