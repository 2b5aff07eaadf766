"""Questions on a small firm's own PDF, Word and Excel files.

The firms and their customers are fiction. A language model wrote the files and the questions.
"""
