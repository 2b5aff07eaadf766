import zipfile
from io import BytesIO

import pytest

from engine.errors import UserError
from engine.inventory.collections import SAMPLES
from tests.support.files import PICTURE, docx, pdf, picture
from tests.support.stand_in import call

HEADINGS, READ = 1, 2
GUIDE = pdf(
    ["# Chapter 1 Hours", "The shop opens at nine, and the workshop opens an hour before that."],
    ["# Chapter 2 Leave", "Staff get 27 days of annual leave, which their team lead must agree to."],
    ["Unused days lapse in March."],
    ["# Chapter 3 Safety", "Wear goggles at the grinder, and closed shoes at all other times."],
)
MINE = [{"use": "search_docs", "collections": ["Mine"]}]


def search(bench, query):
    return bench.call("search_docs", query=query)


@pytest.mark.parametrize(
    ("query", "facts"),
    [
        ("AAPL", ["178.32", "163.10"]),
        ("Apple's share price a month ago?", ["178.32", "163.10"]),
        ("2024 Nobel physics laureates", ["1933-07-15", "1947-12-06"]),
        ("holidays", ["27 days"]),
    ],
)
def test_the_samples_give_the_best_passage_first(bench, query, facts):
    result = search(bench, query)

    assert all(fact in result.text.splitlines()[0] for fact in facts)
    assert result.sources[0].file.startswith("sample-")


@pytest.mark.parametrize("query", ["zebra", '"', "NEAR( * OR", "the"])
def test_no_match_says_what_there_is(bench, query):
    assert "Nothing was found" in search(bench, query).text


def test_only_the_chosen_files_are_searched(bench):
    assert "178.32" not in bench.call({"use": "search_docs", "files": ["sample-planets.md"]}, query="AAPL").text


def test_every_sample_says_that_it_is_one():
    texts = (path.read_text(encoding="utf-8") for path in SAMPLES.iterdir() if path.suffix in (".md", ".txt"))

    assert all(path.name.startswith("sample-") for path in SAMPLES.iterdir())
    assert all("sample" in text[:200].lower() for text in texts)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "# Leave\n\nStaff get 27 days\nof annual leave.\n\n# Cars\n\nPark behind the shop."),
        ("a.txt", "Staff get 27 days of annual leave.\r\n\r\nPark behind the shop.".encode("utf-16")),
        ("a.html", "<nav>annual leave</nav><script>leave</script><p>Staff get <b>27</b> days of annual leave.</p>"),
        ("a.docx", docx("# Leave", "Staff get 27 days of annual leave.", "Park behind the shop.")),
        ("A.PDF", GUIDE),
    ],
    ids=lambda value: value if len(value) < 8 else "",
)
def test_every_kind_of_document_is_searched(bench, name, content):
    bench.upload(name, content)

    result = search(bench, "How much annual leave?")

    assert "Staff get 27 days of annual leave" in result.text.split("\n\n")[0]
    assert result.sources[0].file == name


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("отпуск", "28"),
        ("командировках", "700"),
        ("учет", "табель"),
        ("年假", "十五"),
        ("报销", "三十"),
        ("车", "停车"),
    ],
)
@pytest.mark.parametrize("legacy", [False, True])
def test_russian_and_chinese_are_searched(bench, query, found, legacy):
    russian = "Длительность отпуска: 28 дней.\n\nЗа командировку платят 700 рублей.\n\nДля учёта есть табель."
    chinese = "员工每年享有十五天带薪年假。\n\n差旅费用须在三十天内报销。\n\n请在楼后停车。"
    bench.upload("ru.txt", russian.encode("cp1251" if legacy else "utf-8"))
    bench.upload("zh.txt", chinese.encode("gbk" if legacy else "utf-8"))

    assert found in search(bench, query).text.split("\n\n")[0]


def test_a_passage_names_its_page_and_a_chapter_can_be_read(bench):
    bench.upload("guide.pdf", GUIDE)

    chapter = bench.call("search_docs", READ, pages="chapter 2").text

    assert search(bench, "goggles").sources[0].title == "guide.pdf, page 4"
    assert "Chapter 2 Leave (from page 2)" in bench.call("search_docs", HEADINGS).text
    assert ("27 days" in chapter, "lapse" in chapter, "goggles" in chapter) == (True, True, False)
    assert "goggles" in bench.call("search_docs", READ, pages="3-4").text
    assert "pages 1 to 4" in bench.call("search_docs", READ, pages="9").text


def test_a_replaced_file_is_no_longer_found_but_old_runs_keep_it(bench, run):
    old = bench.upload("policy.txt", "Leave is 20 days.")
    before = run(call("search_docs", query="leave"), "Done.", tools=MINE)
    bench.upload("policy 2027.txt", "Leave is 25 days.", replaces="policy.txt")

    after = run(call("search_docs", query="leave"), "Done.", tools=MINE)

    assert [finished.of("observation")[0].text for finished in (before, after)] == [
        "Leave is 20 days. [policy.txt]",
        "Leave is 25 days. [policy 2027.txt]",
    ]
    assert bench.inventory.blobs.path(old.sha256).read_text() == "Leave is 20 days."


def test_a_removed_file_that_no_run_read_leaves_no_trace(bench, workspace):
    upload = bench.upload("secret.txt", "The code is aardvark.")

    bench.inventory.collections.remove(bench.collection, upload)

    assert not any(b"aardvark" in path.read_bytes() for path in workspace.home.rglob("*") if path.is_file())


def _zip_without_a_document():
    with zipfile.ZipFile(output := BytesIO(), "w") as archive:
        archive.writestr("note.txt", "Hello")
    return output.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", pdf(PICTURE, PICTURE), "looks scanned"),
        ("a.pdf", pdf([], []), "holds no text"),
        ("a.pdf", pdf(["Hidden"], password="word"), "has a password"),
        ("a.pdf", GUIDE[:300], "is damaged"),
        ("a.docx", _zip_without_a_document(), "is damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(600), "old Office format"),
        ("a.txt", b" \n", "holds no text"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "is a picture"),
        ("a.png", picture(), "is a picture"),
        ("a.txt", bytes(range(256)), "is not text"),
        ("a.pptx", _zip_without_a_document(), "is damaged"),
        ("a.odt", _zip_without_a_document(), "cannot read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failed_upload_says_why_and_changes_nothing(bench, name, content, message):
    kept = bench.upload("old.txt", "Leave is 20 days.")

    with pytest.raises(UserError, match=message):
        bench.upload(name, content, replaces="old.txt")

    assert [file.sha256 for file in bench.collection.files] == [kept.sha256]
    assert "20 days" in search(bench, "leave").text
