import pytest
import torch

from cubere.models.span.model import SpanModel
from cubere.network.checkpoints import load_state, save_state
from cubere.network.encoder import WordEncoder
from cubere.network.muon import MuonAdamW


def layer(*shape):
    torch.manual_seed(0)
    return torch.nn.Linear(*shape)


def ours(linear):
    return MuonAdamW([{"params": linear.parameters()}], [linear.weight], lr=0.01, fused=True)


def take_steps(linear, *optimizers):
    torch.manual_seed(1)
    for _ in range(4):
        for parameter in linear.parameters():
            parameter.grad = torch.randn_like(parameter)
        for optimizer in optimizers:
            optimizer.step()


@pytest.mark.parametrize("shape", [(12, 20), (20, 12), (300, 16)])
def test_matrices_move_as_by_torchs_muon_and_the_rest_as_by_adamw(shape):
    start, linear, reference = layer(*shape), layer(*shape), layer(*shape)
    take_steps(linear, ours(linear))
    muon = torch.optim.Muon([reference.weight], lr=0.02, adjust_lr_fn="match_rms_adamw")
    take_steps(reference, muon, torch.optim.AdamW([reference.bias], lr=0.01))
    assert (linear.weight - reference.weight).norm() < 0.05 * (reference.weight - start.weight).norm()
    assert torch.allclose(linear.bias, reference.bias)


def test_matrices_of_one_shape_move_together_as_each_would_alone():
    shapes = [(12, 20), (20, 12), (12, 20), (5, 5)]
    together, alone = (torch.nn.ModuleList(layer(*shape) for shape in shapes) for _ in range(2))
    matrices = [linear.weight for linear in together]
    take_steps(together, MuonAdamW([{"params": together.parameters()}], matrices, lr=0.01, fused=True))
    take_steps(alone, *map(ours, alone))
    torch.testing.assert_close(together.state_dict(), alone.state_dict())


def test_a_run_that_adamw_began_resumes_with_its_momentum(tmp_path):
    linear, resumed = layer(12, 20), layer(12, 20)
    take_steps(linear, adamw := torch.optim.AdamW(linear.parameters(), fused=True))
    save_state(tmp_path / "state", linear, adamw)
    load_state(tmp_path / "state", resumed, optimizer := ours(resumed))
    resumed.weight.grad = torch.zeros_like(resumed.weight)
    optimizer.step()
    moved, momentum = resumed.weight - linear.weight, adamw.state[linear.weight]["exp_avg"]
    assert torch.cosine_similarity(moved.flatten(), momentum.flatten(), 0) < -0.8


def test_the_span_model_gives_muon_no_table_of_labels_and_none_of_the_encoder(tiny_encoder, sentences):
    model = SpanModel.untrained(WordEncoder(tiny_encoder), sentences, dropout=0.0)
    hidden = {weights for weights in model.parameters() if weights.ndim == 2 and len(weights) >= 256}
    assert set(model.muon_matrices()) == hidden - set(model.encoder.parameters()) != set()
