"""PDF. It holds only letters and lines at places on a page, so paragraphs, columns and tables are worked out."""
