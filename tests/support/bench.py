from io import BytesIO

from engine.spec import ToolUse


class Bench:
    """Uploading and trying tools, as the Library does."""

    def __init__(self, workspace):
        self.inventory = workspace.inventory

    @property
    def collection(self):
        return self.inventory.collections.get("Mine") or self.inventory.collections.create("Mine")

    def upload(self, name, content, **options):
        content = content.encode() if isinstance(content, str) else content
        return self.inventory.collections.add(self.collection, name, BytesIO(content), **options)

    def tools(self, use):
        return self.inventory.tools(self._use(use))

    def call(self, use, part=0, /, **args):
        return self.inventory.try_out(self._use(use), part, args)

    def rows(self, sql):
        observation = self.call("run_sql", sql=sql)
        assert observation.ok, observation.text
        return observation.table.rows if observation.table else []

    def _use(self, use):
        use = ToolUse.model_validate(use)
        reads_mine = self.inventory.kinds[use.use].reader and self.inventory.collections.get("Mine")
        return use.changed(collections=["Mine"]) if reads_mine else use
