"""What a call costs: the person's own price if they gave one, otherwise `genai-prices`."""

import math
from functools import lru_cache

from pydantic import BaseModel, Field

from engine.models.base import Usage
from engine.models.traits import plain_name

# Released at their predecessors' prices, later than the price list.
_PRICED_LIKE = {"claude-opus-5-6": "claude-opus-5-5", "claude-sonnet-5-6": "claude-sonnet-5-5"}


class Price(BaseModel, frozen=True):
    """Dollars for a million tokens. Cached input is charged as ordinary input."""

    input: float = Field(ge=0, allow_inf_nan=False)
    output: float = Field(ge=0, allow_inf_nan=False)


class Pricing:
    def __init__(self, provider: str, model: str, base_url: str, override: Price | None = None) -> None:
        """With no provider, the price list is not asked."""
        self._override = override
        self._listing = None if override or not provider else _listing(provider, model, base_url)

    def cost(self, usage: Usage) -> float | None:
        if self._override:
            return (usage.input * self._override.input + usage.output * self._override.output) / 1e6
        if not self._listing:
            return None
        rates = _flat_rates(*self._listing)
        return round(_at(rates, usage), 12) if rates else _listed_cost(*self._listing, usage)


@lru_cache(maxsize=64)
def is_sold(model: str) -> bool:
    """Whether the name is that of a paid service's model."""
    import genai_prices

    try:
        genai_prices.calc_price(genai_prices.Usage(input_tokens=0), plain_name(model).rpartition("/")[2])
    except LookupError:
        return False
    return True


@lru_cache(maxsize=64)
def _flat_rates(provider: str, model: str) -> tuple[float, ...] | None:
    """The price list takes half a millisecond to answer. Where size makes no difference, it is asked once."""
    ones = (Usage(1, 0), Usage(0, 1), Usage(1, 0, 1, 0), Usage(1, 0, 0, 1))
    rates, vast = tuple(_listed_cost(provider, model, one) for one in ones), Usage(9 * 10**6, 10**6, 10**6, 10**6)
    return rates if math.isclose(_at(rates, vast), _listed_cost(provider, model, vast)) else None


def _at(rates: tuple[float, ...], usage: Usage) -> float:
    counts = (usage.input - usage.cache_read - usage.cache_write, usage.output, usage.cache_read, usage.cache_write)
    return sum(rate * count for rate, count in zip(rates, counts, strict=True))


@lru_cache(maxsize=256)  # A call's worst case is asked for several times.
def _listed_cost(provider: str, model: str, usage: Usage) -> float:
    import genai_prices

    counts = genai_prices.Usage(
        input_tokens=usage.input,
        output_tokens=usage.output,
        cache_read_tokens=usage.cache_read,
        cache_write_tokens=usage.cache_write,
    )
    return float(genai_prices.calc_price(counts, model, provider_id=provider).total_price)


@lru_cache(maxsize=64)
def _listing(provider: str, model: str, base_url: str) -> tuple[str, str] | None:
    """Where the price list has this model. The address comes first: Groq's prices are not OpenAI's."""
    import genai_prices

    nothing = genai_prices.Usage(input_tokens=0)
    for name in dict.fromkeys([model, _PRICED_LIKE.get(model, plain_name(model))]):
        for by_address in (True, False):
            try:
                if by_address:
                    found = genai_prices.calc_price(nothing, name, provider_api_url=base_url)
                else:
                    found = genai_prices.calc_price(nothing, name, provider_id=provider)
            except LookupError:
                continue
            return found.provider.id, name
    return None
