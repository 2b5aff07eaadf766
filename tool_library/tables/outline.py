"""A first column whose label is written once for each group, and left empty in the group's other rows."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Outline:
    members: set[int]
    """The rows that would take the label above them."""
    is_sure: bool
    """Subtotals between the groups show that the rows do come in groups."""


def find_outline(gaps: Sequence[bytearray], totals: Collection[int]) -> Outline | None:
    """`gaps` has, for each label column, whether it is empty in each row."""
    if not gaps or not (first := gaps[0]) or first[0] or 4 * first.count(1) < len(first) - len(totals):
        return None
    members, head, last_head, is_open, total = set[int](), 0, 0, True, None
    for row, is_empty in enumerate(first):
        if not is_empty:
            # A total heads a group only where the one before it did.
            is_open = row not in totals or head in totals
            head = row if is_open else head
            last_head = row if is_open and row not in totals else last_head
        if row in totals:
            total = row
            continue
        if is_empty and total is not None:
            # A group goes on after a total only with finer labels than the total's. Tax below a subtotal has none.
            is_open = is_open and any(empty[total] and not empty[row] for empty in gaps[1:])
        if is_empty and is_open:
            members.add(row)
        total = None
    if not members or 4 * len(members) < len(first) - len(totals):
        return None
    return Outline(members, is_sure=len(totals) > 1 and (head in totals or min(totals) < last_head))
