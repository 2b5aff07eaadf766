from axe_playwright_python.sync_playwright import Axe

OURS = "main, .stHtml, [data-testid=stBidiComponentIsolated]"


def findings(page):
    """In Loopglass's own markup: its HTML fragments, its components, and all of a page that is not Streamlit's."""
    is_ours = page.url.startswith("file:") or "/chat/" in page.url or "/vote/" in page.url
    context = OURS if is_ours else OURS.removeprefix("main, ")
    found = Axe().run(page, context=context).response["violations"]
    return [
        f"{finding['id']}: {node['html'][:120]} {node['failureSummary']}"
        for finding in found
        for node in finding["nodes"][:3]
    ]
