"""The names that people give to time zones."""

from dataclasses import dataclass
from datetime import timedelta, timezone, tzinfo
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo, available_timezones

from engine.tool import ToolError


@dataclass(frozen=True)
class Zone:
    label: str
    rules: tzinfo
    region: str | None = None
    """For an abbreviation such as EST: a place that uses it for only part of the year."""


# Hours from UTC, and the place whose clocks people may mean by it.
_ABBREVIATIONS: dict[str, tuple[float, str | None]] = {
    "EST": (-5, "America/New_York"), "EDT": (-4, "America/New_York"), "CDT": (-5, "America/Chicago"),
    "MST": (-7, "America/Denver"), "MDT": (-6, "America/Denver"), "PST": (-8, "America/Los_Angeles"),
    "PDT": (-7, "America/Los_Angeles"), "AKST": (-9, "America/Anchorage"), "AKDT": (-8, "America/Anchorage"),
    "BST": (1, "Europe/London"), "WET": (0, "Europe/Lisbon"), "WEST": (1, "Europe/Lisbon"),
    "CET": (1, "Europe/Paris"), "CEST": (2, "Europe/Paris"), "EET": (2, "Europe/Athens"), "EEST": (3, "Europe/Athens"),
    "AEST": (10, "Australia/Sydney"), "AEDT": (11, "Australia/Sydney"), "ACST": (9.5, "Australia/Adelaide"),
    "ACDT": (10.5, "Australia/Adelaide"), "NZST": (12, "Pacific/Auckland"), "NZDT": (13, "Pacific/Auckland"),
    "HST": (-10, None), "BRT": (-3, None), "WAT": (1, None), "SAST": (2, None), "EAT": (3, None), "MSK": (3, None),
    "PKT": (5, None), "WIB": (7, None), "SGT": (8, None), "HKT": (8, None), "AWST": (8, None), "JST": (9, None),
    "KST": (9, None),
}  # fmt: skip
_SPELLED_OUT = {
    f"{region} {season}": f"{region[0]}{season[0]}t"
    for region in ("eastern", "mountain", "pacific")
    for season in ("standard", "daylight")
} | {"central daylight": "cdt", "central european": "cet", "british summer": "bst", "japan standard": "jst"}
_AMBIGUOUS = {
    "ist": "Kolkata, Dublin or Jerusalem",
    "cst": "Chicago, Shanghai or Havana",
    "ast": "Halifax or Riyadh",
    "gst": "Dubai or South Georgia",
    "sst": "Singapore or Pago Pago",
    "georgia": "Tbilisi or Atlanta",
    "washington": "Washington DC or Seattle",
}
_ALIASES = {
    "America/New_York": "et, eastern, us eastern, nyc, new york city, ny, boston, washington dc, miami, atlanta, "
    "philadelphia",
    "America/Chicago": "ct, central, us central, dallas, houston, austin, illinois",
    "America/Denver": "mt, mountain, salt lake city, colorado",
    "America/Los_Angeles": "pt, pacific, us pacific, la, san francisco, seattle, san diego, las vegas, california",
    "America/Toronto": "ottawa",
    "America/Sao_Paulo": "rio de janeiro, brasilia",
    "America/Argentina/Buenos_Aires": "argentina",
    "Pacific/Honolulu": "hawaii",
    "Pacific/Auckland": "wellington",
    "Europe/London": "edinburgh, manchester",
    "Europe/Berlin": "germany, munich, frankfurt, hamburg",
    "Europe/Madrid": "barcelona",
    "Europe/Rome": "milan",
    "Europe/Zurich": "geneva, bern",
    "Africa/Johannesburg": "cape town",
    "Asia/Dubai": "abu dhabi",
    "Asia/Jerusalem": "tel aviv",
    "Asia/Kolkata": "delhi, new delhi, mumbai, bangalore, bengaluru, chennai, india standard time",
    "Asia/Shanghai": "china, beijing, shenzhen",
    "Asia/Tokyo": "osaka, kyoto",
    "Asia/Ho_Chi_Minh": "ho chi minh city, hanoi",
    "UTC": "utc, gmt, zulu, greenwich mean",
}
_COUNTRY_CODES = {
    "GB": "uk, united kingdom, britain, great britain, england, scotland, wales",
    "US": "us, usa",
    "AE": "uae",
    "KR": "south korea",
}
_CITY_REGIONS = ("Africa/", "America/", "Asia/", "Atlantic/", "Australia/", "Europe/", "Pacific/")
_ORDINARY_WORDS = ("easter", "wake", "north", "south", "west", "act", "center", "resolute")


def is_place(name: str) -> bool:
    tables = _keys(), _countries(), _AMBIGUOUS, _SPELLED_OUT
    return any(name in table for table in tables) or name.upper() in _ABBREVIATIONS


def zone_named(name: str) -> Zone:
    name = _SPELLED_OUT.get(name, name)
    if name in _AMBIGUOUS:
        raise ToolError(f"“{name.upper()}” names more than one time zone. Write a city, such as {_AMBIGUOUS[name]}.")
    if name.upper() in _ABBREVIATIONS:
        hours, region = _ABBREVIATIONS[name.upper()]
        offset = timezone(timedelta(hours=hours))
        return Zone(f"{name.upper()} ({offset})", offset, region)
    keys = [_keys()[name]] if name in _keys() else _countries()[name]
    if len(keys) > 1:
        raise ToolError(f"{name.title()} has more than one time zone. Write a city instead.")
    return Zone(keys[0], ZoneInfo(keys[0]))


def lies_in(zone: Zone, name: str) -> bool:
    """Whether `name` only says where the zone is, as France does in "Paris, France"."""
    return zone.label in _countries().get(name, ()) or zone.label == _keys().get(name)


def zone_at(offset: timedelta) -> Zone:
    if abs(offset) > timedelta(hours=14):
        raise ToolError("No time zone is more than 14 hours from UTC. Check the offset, or write a city.")
    return Zone(str(timezone(offset)), timezone(offset))


@cache
def _keys() -> dict[str, str]:
    """Each zone under its full name and its city's."""
    keys = {}
    # Etc/GMT+5 is five hours behind UTC, which nobody expects, so those names are left out.
    for key in sorted(key for key in available_timezones() if "/" in key and not key.startswith("Etc/G")):
        spelled = key.lower().replace("_", " ")
        keys[spelled] = key
        if key.startswith(_CITY_REGIONS) and (city := spelled.rpartition("/")[2]) not in _ORDINARY_WORDS:
            keys[city] = key
    return keys | {name: key for key, names in _ALIASES.items() for name in names.split(", ")}


@cache
def _countries() -> dict[str, list[str]]:
    """The zones of each country."""
    zones: dict[str, list[str]] = {}
    for code, _, key, *_ in _table("zone.tab"):
        zones.setdefault(code, []).append(key)
    names = {name.lower(): code for code, name in _table("iso3166.tab")}
    names |= {name: code for code, others in _COUNTRY_CODES.items() for name in others.split(", ")}
    return {name: zones[code] for name, code in names.items() if code in zones}


def _table(name: str) -> list[list[str]]:
    lines = files("tzdata").joinpath("zoneinfo", name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")]
