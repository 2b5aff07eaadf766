"""The weather now and the forecast, from Open-Meteo."""

import re
from functools import partial
from typing import Any, Literal

from pydantic import Field

from engine.tool import Arguments, Json, Options, Reach, Result, Source, Supplies, Tool, ToolError, ToolKind

# Its licence, CC BY 4.0, asks for this beside the data.
_CREDIT = Source(title="Weather data by Open-Meteo.com", url="https://open-meteo.com/")
_DAILY = ("temperature_2m_min", "temperature_2m_max", "precipitation_sum")
_MOST_REGIONS = 3
_IMPERIAL = {"temperature_unit": "fahrenheit", "wind_speed_unit": "mph", "precipitation_unit": "inch"}
_SKIES = {  # By WMO weather code.
    (0,): "clear",
    (1,): "mainly clear",
    (2,): "partly cloudy",
    (3,): "overcast",
    (45, 48): "fog",
    (51, 53, 55): "drizzle",
    (56, 57, 66, 67): "freezing rain",
    (61,): "light rain",
    (63,): "rain",
    (65,): "heavy rain",
    (71, 73, 75, 77): "snow",
    (80, 81, 82): "rain showers",
    (85, 86): "snow showers",
    (95,): "thunderstorm",
    (96, 99): "thunderstorm with hail",
}


class Settings(Options):
    units: Literal["metric", "imperial"] = Field(default="metric", title="Units")


class Forecast(Arguments):
    place: str = Field(min_length=2, max_length=200, description="A town, such as Lyon or Paris, Texas.")
    days: int = Field(default=3, ge=1, le=16, description="Days of forecast, starting today.")


async def _ask(url: str, **params: Any) -> Json:
    from tool_library.support import web

    reply = await web.ask_service(url, params)
    data = reply.data
    if not reply.ok:
        raise reply.failure("Open-Meteo", str(data.get("reason", "")) if isinstance(data, dict) else "")
    if not isinstance(data, dict):
        raise web.not_understood("Open-Meteo")
    return data


async def _find(url: str, place: str) -> Json:
    """The best-known place of that name which lies in every region that follows it, after commas."""
    name, *regions = (part.strip() for part in re.split("[,，]", place))
    language = "ru" if re.search("[а-я]", name.casefold()) else "zh" if re.search("[\u4e00-\u9fff]", name) else "en"

    async def search(text: str) -> list[Json]:
        return list((await _ask(f"{url}/v1/search", name=text, count=20, language=language)).get("results", []))

    if not (namesakes := await search(name)):
        raise ToolError(f"No place called “{place}” was found. Give a town, with a comma before its state or country.")
    found, tests = list(namesakes), []
    for region in [region for region in regions if region][:_MOST_REGIONS]:
        # Only the service knows abbreviations, and towns too small for the first list. CA may be a country or a state.
        is_plain = len(region) > 2 and any(lies_in(one, region) for one in namesakes)
        inside = [] if is_plain else await search(f"{name}, {region}")
        if inside == namesakes and len({one.get("admin1") for one in inside}) > 1:  # The region was passed over.
            inside = []
        found += inside
        tests.append((region, inside))
    for one in found:
        if all(one in inside or lies_in(one, region) for region, inside in tests):
            return one
    raise ToolError(f"“{place}” was not found. Give one of these: {'; '.join(map(full_name, namesakes[:8]))}.")


def lies_in(place: Json, region: str) -> bool:
    region = {"uk": "gb", "usa": "us"}.get(region.casefold().replace(".", ""), region.casefold())
    return region in (str(place.get(key)).casefold() for key in ("country", "country_code", "admin1"))


async def _weather(options: Settings, supplies: Supplies, call: Forecast) -> Result:
    services = supplies.connections.services
    place = await _find(services.places_url, call.place)
    data = await _ask(f"{services.weather_url}/v1/forecast", **wanted_for(place, call.days, options.units))
    return Result(forecast_text(place, data), [_CREDIT])


def wanted_for(place: Json, days: int, units: str) -> Json:
    return {
        "latitude": place["latitude"],
        "longitude": place["longitude"],
        "current": "temperature_2m,weather_code,wind_speed_10m",
        "daily": ",".join(["weather_code", *_DAILY]),
        "forecast_days": days,
        "timezone": "auto",
        **(_IMPERIAL if units == "imperial" else {}),
    }


def forecast_text(place: Json, data: Json) -> str:
    now, daily, units = data["current"], data["daily"], data["current_units"] | data["daily_units"]

    def amount(name: str, value: float | None) -> str:
        return "unknown" if value is None else f"{value} {units[name]}"

    warmth, wind = (amount(name, now[name]) for name in ("temperature_2m", "wind_speed_10m"))
    when = now["time"].replace("T", " ")
    lines = [f"{full_name(place)}, at {when} local time: {warmth}, {_sky(now['weather_code'])}, wind {wind}."]
    for day, code, *values in zip(*(daily[name] for name in ("time", "weather_code", *_DAILY)), strict=True):
        low, high, fall = map(amount, _DAILY, values)
        lines.append(f"{day}: {_sky(code)}, {low} to {high}, precipitation {fall}.")
    return "\n".join(lines)


def full_name(place: Json) -> str:
    return ", ".join(dict.fromkeys(place[key] for key in ("name", "admin1", "country") if place.get(key)))


def _sky(code: int | None) -> str:
    return next((sky for codes, sky in _SKIES.items() if code in codes), "sky unknown")


WEATHER = ToolKind(
    id="weather",
    title="Weather",
    summary="The weather now and up to 16 days ahead, from Open-Meteo, which is free for non-commercial use.",
    build=lambda options, supplies: Tool(
        "Gives the weather now and the forecast for a place.",
        Forecast,
        partial(_weather, options, supplies),
        reach=Reach(),
    ),
    options=Settings,
    touches="network",
)
