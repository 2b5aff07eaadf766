"""A computer on which llama.cpp cannot start."""

import pytest

from engine.errors import UserError
from engine.models import embeddings
from engine.models.local import weights
from engine.models.local.install import offer
from engine.tool import ToolError
from tests.support.hub import WEIGHTS


@pytest.mark.parametrize(
    ("error", "advice"),
    [
        ("libgomp.so.1: cannot open shared object file: No such file or directory", "libgomp1"),
        ("DLL load failed while importing xllamacpp: The specified module could not be found.", "Redistributable"),
    ],
)
def test_a_missing_library_is_named_and_no_model_is_blamed(run, tmp_path, monkeypatch, error, advice):
    (tmp_path / "xllamacpp.py").write_text(f"raise ImportError({error!r})")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(UserError, match=advice):
        offer(None)
    chat = weights.catalogue()[0]
    for model in (chat, embeddings.WEIGHTS):
        model.path.parent.mkdir(exist_ok=True)
        model.path.write_bytes(WEIGHTS)
    assert advice in run(model="local").end.advice
    with pytest.raises(ToolError, match=advice):
        embeddings.Embedder().embed(["A text"])
    assert not (chat.failed_to_load or embeddings.WEIGHTS.failed_to_load)
