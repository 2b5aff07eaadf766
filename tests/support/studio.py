import re
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

_CONNECTION = Path(__file__).with_name("connection.js")


class Studio:
    """A browser tab, with the things that a person does in it."""

    def __init__(self, page):
        """Make it before the page is opened, or it cannot watch the connection."""
        self.page = page
        page.add_init_script(path=_CONNECTION)
        self.task = page.get_by_label("Task", exact=True)
        self.instructions = page.get_by_label("Instructions (system prompt)")
        self.timeline = page.get_by_role("log", name="What happened")
        self.status = page.locator(".status[role]")
        self.ending = page.locator("div.ending")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True).locator("visible=true")

    def press(self, name):
        self.button(name).click()

    def fill(self, label, text):
        field = self.page.get_by_label(label, exact=True)
        field.fill(text)
        field.blur()
        self.settle()

    def choose(self, label, option):
        box, wanted = self.page.get_by_role("combobox", name=label).last, self.page.get_by_role("option", name=option)
        for tries_left in (2, 1, 0):  # The list closes, even under the pointer, if the form is still scrolling to it.
            box.click()
            self.settle()
            try:
                if wanted.count() or not tries_left:
                    wanted.first.click(timeout=10_000)
                    break
            except PlaywrightTimeout:
                if not tries_left:
                    raise
        self.settle()

    def part(self, title):
        """Of the picture in Build."""
        return self.page.locator(".board").get_by_role("button", name=re.compile(f"^{re.escape(title)}")).first

    def tab(self, title):
        self.page.get_by_role("tab", name=title, exact=True).first.click()
        self.settle()

    def edit(self, title, fold=None):
        """Opens a part's panel."""
        if not self.part(title).is_visible():
            self.tab("Build")
        self.part(title).click()
        if fold:
            self.unfold(fold)

    def unfold(self, title):
        self.page.locator("details:not([open]) > summary", has_text=title).first.click()

    def select(self, label, option):
        """In one of the editor's menus. `choose` is for those of other pages."""
        menu = self.page.get_by_role("combobox", name=label, exact=True)
        menu.select_option(label=menu.locator("option", has_text=option).first.text_content())

    def use_strategy(self, title):
        self.edit("Loop")
        self.page.get_by_role("radio", name=re.compile(f"^{title}")).first.check()

    def toggle_tools(self, *titles):
        self.edit("Add a tool")
        for title in titles:
            self.page.locator(".offer", has=self.page.get_by_text(title, exact=True)).click()

    def set_limit(self, label, text):
        self.edit("Limits")
        self.fill(label, text)

    def open_agent(self, name):
        self.press("Choose an agent")
        self.settle()
        self.page.get_by_role("dialog").get_by_role("button", name=re.compile(f"^{re.escape(name)}")).first.click()
        self.settle()

    def add_files(self, *files):
        """Each is a name and its content."""
        sent = [{"name": name, "mimeType": "application/octet-stream", "buffer": content} for name, content in files]
        self.settle()
        self.page.get_by_label("Add files").set_input_files(sent)

    def labels(self, group):
        """The words on the graph's nodes of one kind."""
        found = self.graph(f"nodes.get().filter(node => node.group === '{group}').map(node => node.label)")
        return [" ".join(label.split()) for label in found]

    def go(self, title):
        self.page.get_by_role("link", name=title, exact=True).click()
        self.settle()

    def settle(self):
        """Waits until the page has sent all that it has to send, and has drawn the server's answers to all of it."""
        self.page.wait_for_function("testConnection.settle()")

    @contextmanager
    def answers_held_up(self):
        """A slow link. In here, to settle is to wait until the server has answered, which the page has yet to hear."""
        self.settle()
        self.page.evaluate("testConnection.holdAnswers()")
        yield
        self.settle()
        self.page.evaluate("testConnection.releaseAnswers()")
        self.settle()

    def sees(self, text, **options):
        expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible(**options)

    def rows(self, kind):
        return self.timeline.locator(f".chunk:not(.out) .row.{kind}:not([hidden])")

    def graph(self, expression):
        """A canvas has no elements to look at, so the drawing library is asked."""
        graph = "const { network, nodes } = await view.getRootNode().view.runView.graphLoading"
        return self.page.locator(".view").evaluate(f"async view => {{ {graph}; return {expression} }}")
