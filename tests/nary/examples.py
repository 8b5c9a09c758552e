"""Small datasets in the format of Wiki-90k, written without the project's own code."""

import json
import random
from itertools import permutations

VERBS = {"Taught": ("taught", "at"), "Hired": ("hired", "for"), "N/A": ("met", "near")}


def sentence(words, heads, offset=0):
    """Return a sentence, given each word's head, with -1 for the root."""
    nodes = [
        {"index": offset + at, "indexInsideSentence": at, "label": word, "lemma": word.lower(), "arcs": []}
        | {"postag": "NN", "nertag": "O"}
        for at, word in enumerate(words)
    ]
    for at, head in enumerate(heads):
        nodes[at]["arcs"].append({"label": "depinv:dep", "toIndex": offset + head if head >= 0 else -1})
        if head >= 0:
            nodes[head]["arcs"].append({"label": "deparc:dep", "toIndex": offset + at})
    return {"root": offset + heads.index(-1), "nodes": nodes}


def examples(count, seed):
    """Paragraphs such as "A taught B . They stayed at C", with the true order of each tuple and a false one."""
    rng, records = random.Random(seed), []
    for number in range(count):
        label = rng.choice(list(VERBS))
        verb, preposition = VERBS[label]
        names = [f"A{seed}-{number // 2}", f"B{seed}-{number}", f"C{seed}-{number}"]
        padding = rng.randrange(4)
        first = sentence([names[0], verb, names[1], "."], [1, -1, 1, 1])
        second = sentence(
            ["They", "stayed", preposition, names[2], *["too"] * padding], [1, -1, 1, 2, *[1] * padding], 4
        )
        first["nodes"][1]["arcs"].append({"label": "adjsent:next", "toIndex": 5})
        second["nodes"][1]["arcs"].append({"label": "adjsent:prev", "toIndex": 1})
        places = ([0, 4] if padding else [0], [2], [7])
        entities = [{"id": name, "indices": at, "mention": name} for name, at in zip(names, places, strict=True)]
        true, *false = permutations(entities)
        for order, its_label in ((true, label), (rng.choice(false), "N/A")):
            record = {"article": f"{number}.text", "entities": order, "relationLabel": its_label}
            records.append(record | {"sentences": [first, second]})
    return records


def write_dataset(folder, name="{}.json"):
    folder.mkdir(exist_ok=True)
    for seed, (split, count) in enumerate({"train": 90, "dev": 30, "test": 30}.items()):
        (folder / name.format(split)).write_text(json.dumps(examples(count, seed), indent=1))
    return folder
