import pytest
import torch
from torch import nn

from cubere.cli import main
from cubere.errors import CubeREError
from cubere.extractor import Extractor
from cubere.network.precision import Int8Linear, fastest_precision
from cubere.training import _starting_point


@pytest.mark.parametrize(
    ("has", "width", "expected"),
    [
        ({"avx2": True, "avx512_bf16": True}, 384, "bfloat16"),
        ({"avx2": True, "avx512_bf16": False}, 384, "int8"),
        ({"neon": True}, 384, "float32"),
        ({"avx2": True, "avx512_bf16": True}, 64, "float32"),
    ],
)
def test_the_precision_suits_the_cpu_and_the_encoder(monkeypatch, has, width, expected):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: has)
    assert fastest_precision(torch.device("cpu"), width) == expected


@pytest.mark.parametrize("precision", ["bfloat16", "int8"])
def test_rounding_keeps_the_facts_and_the_saved_weights(trained, sentences, precision, tmp_path):
    tokens = [sentence.tokens for sentence in sentences[160:]]
    exact = Extractor.from_pretrained(trained, "cpu", precision="float32").extract(tokens)
    model = Extractor.from_pretrained(trained, "cpu", precision=precision)
    rounded = model.extract(tokens)
    assert rounded != exact
    assert rounded == [pytest.approx(facts, abs=0.03) for facts in exact]
    model.save_pretrained(tmp_path)
    assert (tmp_path / "model.safetensors").read_bytes() == (trained / "model.safetensors").read_bytes()


def test_a_gpus_rounded_weights_keep_the_facts_are_not_saved_and_follow_training(
    trained, sentences, tmp_path, monkeypatch
):
    monkeypatch.setattr("cubere.extractor._GAIN_BY_ROUNDED_WEIGHTS", ("cpu",))
    tokens = [sentence.tokens for sentence in sentences[160:]]
    exact = Extractor.from_pretrained(trained, "cpu", precision="float32").extract(tokens)
    model, types = Extractor.from_pretrained(trained, "cpu", precision="bfloat16"), set()
    model.encoder.network.embeddings.register_forward_hook(lambda _, __, vectors: types.add(vectors.dtype))
    before = model.extract(tokens)
    assert (types, before) == ({torch.bfloat16}, [pytest.approx(facts, abs=0.03) for facts in exact])
    model.save_pretrained(tmp_path)
    assert (tmp_path / "model.safetensors").read_bytes() == (trained / "model.safetensors").read_bytes()
    nn.init.zeros_(model.train().encoder.network.get_input_embeddings().weight)
    assert model.extract(tokens) != before


def test_a_run_from_a_trained_model_is_scored_with_its_latest_weights(trained, sentences, monkeypatch):
    """The moving average of a run's weights changes in place, while it is set to predict."""
    monkeypatch.setattr("cubere.extractor.fastest_precision", lambda *_: "int8")
    model, tokens = _starting_point(trained, trained / "other", None, None), [sentences[0].tokens]
    before = model.extract(tokens)
    nn.init.normal_(model.encoder.network.encoder.layer[-1].output.dense.weight)
    assert model.extract(tokens) != before


def test_the_precision_can_be_chosen(trained, monkeypatch):
    extract, used = Extractor.extract, []

    def note_the_precision(model, *arguments, **options):
        used.append(model.precision)
        return extract(model, *arguments, **options)

    monkeypatch.setattr(Extractor, "extract", note_the_precision)
    for precision in ("float32", "bfloat16"):
        main(["predict", str(trained), "--text=She was mayor from 1950 to 1961.", "--precision", precision])
    assert used == ["float32", "bfloat16"]
    with pytest.raises(CubeREError, match="float32, bfloat16, int8"):
        Extractor.from_pretrained(trained, precision="half")


@torch.no_grad()
def test_an_outlier_or_a_row_of_zeros_does_not_disturb_other_rows():
    torch.manual_seed(0)
    exact, rows = nn.Linear(64, 32), torch.randn(2, 5, 64)
    rows[0, 0, 0], rows[0, 1] = 1e4, 0
    layer = Int8Linear(exact).eval()
    assert torch.allclose(layer(rows)[1], layer(rows[1]), atol=1e-6)
    assert torch.allclose(layer(rows)[:, 1:], exact(rows)[:, 1:], atol=0.03)


def test_an_int8_layer_can_be_trained_further():
    torch.manual_seed(0)
    layer, rows = Int8Linear(nn.Linear(8, 4, bias=False)).eval(), torch.randn(3, 8)
    predict = torch.no_grad()(lambda: layer.eval()(rows))
    before = predict()
    layer.train()(rows).sum().backward()
    torch.optim.SGD(layer.parameters(), lr=0.1).step()
    assert torch.allclose(predict(), rows @ layer.weight.T, atol=0.03)
    assert not torch.allclose(predict(), before, atol=0.1)
