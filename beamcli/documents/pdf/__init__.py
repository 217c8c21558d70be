"""PDF: the prose in reading order, with the page that each word is on."""
