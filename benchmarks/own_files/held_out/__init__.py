"""The set to score once, after tuning. Do not read it, or tune on it, before then.

The firm and its customers are fiction, and a language model wrote it all.
"""
