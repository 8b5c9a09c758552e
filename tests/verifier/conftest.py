import pytest

from cubere.storage.files import contents_hash
from hyperred_build.verifier.reader import base, encoder, last_layer, merged

WORDS = "won did not win mocked the orby prize in award received point time ada eva ida vey jest lampooned".split()


def forget_the_model():
    for cached in (merged.model_id, encoder.load_encoder, last_layer.shipped_layer):
        cached.cache_clear()


@pytest.fixture(scope="session")
def tiny_base(tmp_path_factory):
    """A DeBERTa of two layers with random weights, and a random adapter for it, as `adapter.safetensors`."""
    import torch
    from safetensors.numpy import save_file
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
    from transformers import DebertaV2Config, DebertaV2ForSequenceClassification

    from benchmarks.verifier.network import Network

    folder = tmp_path_factory.mktemp("base")
    pieces = ["[UNK]", "[CLS]", "[SEP]", *"@*^,.0123456789", *WORDS]
    tokenizer = Tokenizer(models.WordLevel({piece: number for number, piece in enumerate(pieces)}, "[UNK]"))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.Whitespace(), pre_tokenizers.Digits(True)])
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    tokenizer.save(str(folder / "tokenizer.json"))

    torch.manual_seed(0)
    sizes = {"hidden_size": 128, "pooler_hidden_size": 128, "intermediate_size": 64, "num_attention_heads": 2}
    relative = {"relative_attention": True, "position_buckets": 256, "pos_att_type": ["p2c", "c2p"]}
    like_the_base = {"share_att_key": True, "norm_rel_ebd": "layer_norm", "position_biased_input": False}
    config = DebertaV2Config(
        vocab_size=len(pieces),
        num_hidden_layers=2,
        num_labels=3,
        initializer_range=0.1,
        **sizes | relative | like_the_base,
    )
    DebertaV2ForSequenceClassification(config).save_pretrained(folder)
    network = Network(folder)
    for name, parameter in network.named_parameters():
        if name.endswith(".up"):
            parameter.data.normal_(std=0.05)
    save_file(network.fitted_weights(), folder / "adapter.safetensors")
    torch.save(network.state_dict(), folder / "network.pt")
    return folder


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path / "cache"))
    forget_the_model()
    yield tmp_path / "cache"
    forget_the_model()


@pytest.fixture
def tiny_reader(tiny_base, empty_cache, monkeypatch):
    """Return the settings of a build that reads with the tiny model, in this process."""
    monkeypatch.setattr(base, "HASHES", {name: contents_hash(tiny_base / name) for name in base.HASHES})
    for module in (merged, last_layer):
        monkeypatch.setattr(module, "ADAPTER", tiny_base / "adapter.safetensors")
    monkeypatch.setattr(last_layer, "PENALTY", 1.0)  # random weights are nothing to hold on to
    return {"verify": "learned", "reader_base": tiny_base}


@pytest.fixture
def reads(monkeypatch):
    """The pieces of each claim that has been read."""
    read, seen = encoder.Encoder._read, []
    monkeypatch.setattr(encoder.Encoder, "_read", lambda self, ids: seen.append(ids) or read(self, ids))
    return seen
