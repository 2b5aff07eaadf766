from io import BytesIO

from engine.spec import ToolUse


class Bench:
    """Uploading and trying tools, as the Tools page does."""

    def __init__(self, workspace):
        self.library = workspace.library

    @property
    def collection(self):
        return self.library.collections.get("Mine") or self.library.collections.create("Mine")

    def upload(self, name, content, **options):
        content = content.encode() if isinstance(content, str) else content
        return self.library.collections.add(self.collection, name, BytesIO(content), **options)

    def tools(self, use):
        return self.library.tools(self._use(use))

    def call(self, use, part=0, /, **args):
        return self.library.try_out(self._use(use), part, args)

    def rows(self, sql):
        observation = self.call("run_sql", sql=sql)
        assert observation.ok, observation.text
        return observation.table.rows if observation.table else []

    def _use(self, use):
        use = ToolUse.model_validate(use)
        reads_mine = self.library.kinds[use.use].reader and self.library.collections.get("Mine")
        return use.changed(collections=["Mine"]) if reads_mine else use
