"""Comparing a date with a column that has times. As text, '2024-03-31 09:00' is after '2024-03-31'."""

import re
from collections.abc import Sequence

from tool_library.tables.catalogue import TableInfo
from tool_library.tables.query_notes import Reads

BY_DAY = "whole_days"
_DAY = re.compile(r"'\d{4}-\d\d-\d\d'")
# With >= and <, a bare date already means the start of its day.
_BEFORE = re.compile(r"(?:<=|(?<!>)=|>|\bbetween\s+\S+\s+and)\s*\(?\s*$", re.IGNORECASE)
_AFTER = re.compile(r"\s*(?:>=|=|!=|<(?!=)|between\b)", re.IGNORECASE)
_FROM_MIDNIGHT = re.compile(r"((?:>=|<|\bbetween)\s*'\d{4}-\d\d-\d\d)[ T]00:00(?::00)?'", re.IGNORECASE)
_OTHER_WAYS = r"[`\]]?\s*(?:(?:not\s+)?in\s*\(|(?:<=|=|>|between\s.{1,60}?\sand)\s*(?:date\s*\(|current_date))"


def compare_days(first: str, second: str) -> int:
    return (first[:10] > second[:10]) - (first[:10] < second[:10])


def without_midnight(sql: str) -> str:
    """As text, a bare date is before its own midnight, so a range that began there would lose it."""
    return _FROM_MIDNIGHT.sub(r"\1'", sql)


def by_whole_days(sql: str, infos: Sequence[TableInfo], tokens: re.Pattern[str]) -> str:
    """Gives each date that is compared a collation which ignores the time of day."""

    def collated(token: re.Match[str]) -> str:
        before = sql[max(0, token.start() - 100) : token.start()]
        is_compared = _DAY.fullmatch(token[0]) and (_BEFORE.search(before) or _AFTER.match(sql, token.end()))
        return f"{token[0]} COLLATE {BY_DAY}" if is_compared else token[0]

    names = (column.name.casefold() for table in infos for column in table.columns if column.has_times)
    return tokens.sub(collated, sql) if any(name in sql.casefold() for name in names) else sql


def day_warning(sql: str, was_changed: bool, tables: Sequence[TableInfo], reads: Reads) -> str:
    names = [
        column.name
        for table in tables
        for column in table.columns
        if column.has_times and (table.name.casefold(), column.name.casefold()) in reads
        if column.name.casefold() in sql.casefold()
    ]
    for name in names:
        if re.search(re.escape(name) + _OTHER_WAYS, sql, re.IGNORECASE | re.DOTALL):
            return f"Warning: {name} has times of day, so this may miss a day's rows. Compare date({name}) instead."
    return f"{names[0]} has times of day, so each date was taken as that whole day." if names and was_changed else ""
