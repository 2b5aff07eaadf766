import genai_prices
import pytest

from engine.models.base import Usage
from engine.models.prices import Pricing


@pytest.mark.parametrize("usage", [Usage(1_234, 56, 700, 100), Usage(450_000, 9_000, 300_000, 0)])
@pytest.mark.parametrize("model", ["claude-sonnet-5-5", "claude-sonnet-4-5"], ids=["flat", "dearer when long"])
def test_a_call_costs_what_the_price_list_says(model, usage):
    counts = genai_prices.Usage(
        input_tokens=usage.input,
        output_tokens=usage.output,
        cache_read_tokens=usage.cache_read,
        cache_write_tokens=usage.cache_write,
    )
    listed = genai_prices.calc_price(counts, model, provider_id="anthropic").total_price

    assert Pricing("anthropic", model, "https://api.anthropic.com").cost(usage) == pytest.approx(float(listed))
