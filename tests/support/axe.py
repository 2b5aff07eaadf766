from axe_playwright_python.sync_playwright import Axe

OURS = "main, .stHtml, [data-testid=stBidiComponentIsolated]"


def findings(page):
    """In Loopglass's own markup: its HTML fragments, its components, and the whole of a saved file."""
    context = OURS if page.url.startswith("file:") else OURS.removeprefix("main, ")
    found = Axe().run(page, context=context).response["violations"]
    return [
        f"{finding['id']}: {node['html'][:120]} {node['failureSummary']}"
        for finding in found
        for node in finding["nodes"][:3]
    ]
