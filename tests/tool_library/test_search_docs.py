import pytest

from tool_library.search_docs import SAMPLES, SEARCH_DOCS, Documents, Search


def search(query, files=()):
    return SEARCH_DOCS.build(Documents(files=files)).function(Search(query=query))


@pytest.mark.parametrize(
    ("query", "facts"),
    [
        ("AAPL", ["178.32", "163.10"]),
        ("Apple's share price a month ago?", ["178.32", "163.10"]),
        ("2024 Nobel physics laureates", ["1933-07-15", "1947-12-06"]),
        ("holidays", ["27 days"]),
    ],
)
def test_the_best_passage_comes_first_with_its_source(query, facts):
    result = search(query)
    assert all(fact in result.text.splitlines()[0] for fact in facts)
    assert result.sources[0].startswith("sample-")


@pytest.mark.parametrize("query", ["zebra", '"', "NEAR( * OR", "the"])
def test_no_match_says_what_there_is(query):
    assert "Nothing was found" in search(query).text


def test_only_the_chosen_files_are_searched():
    assert "178.32" not in search("AAPL", files=["sample-planets.md"]).text


def test_every_sample_says_that_it_is_one():
    assert all("sample" in path.read_text(encoding="utf-8").splitlines()[2].lower() for path in SAMPLES.iterdir())
