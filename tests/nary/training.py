"""Quick training of the n-ary models."""

import torch
from accelerate import Accelerator

from cubere.nary.models.ranker import Ranker
from cubere.nary.recipe import choose_recipe
from cubere.training.trainer import Trainer

QUICK = {"epochs": 1, "dimension": 16, "rate": 0.01, "batch_size": 100}


def trainer_for(splits, model="lower-arity", seed=0, accelerator=None, **options):
    kind, recipe = Ranker.named(model), choose_recipe(model, **QUICK | options)
    torch.manual_seed(seed)
    train = kind.training_data(splits)
    accelerator = accelerator or Accelerator()
    return Trainer(kind.untrained(train, recipe, {}), train, recipe, seed=seed, accelerator=accelerator)


def fitted(trainer):
    list(trainer.run())
    return trainer.model.cpu().eval()


def mean_precision(model, split):
    return model.tune(model.prepare(split))
