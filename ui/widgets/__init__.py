"""Small pieces that several pages use. None knows a page."""
