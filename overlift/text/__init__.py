"""Words and numbers as people read them, on the page and in a terminal."""
