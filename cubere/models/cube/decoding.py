"""From the scores of a pruned table and cube to facts (the paper's appendix D)."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array
from torch import Tensor

from cubere.extractor import Found, facts_by_row
from cubere.network.batches import Integers, ranges

NULL, ENTITY, FIRST_RELATION = range(3)
"""The table's classes."""

FIRST_QUALIFIER = 1
"""The cube's classes are null, then the qualifiers."""


class PrunedScores(NamedTuple):
    """Logits for the m words of each row that pruning kept."""

    positions: Tensor
    """(rows, m): each kept word's place in its sentence, ascending."""
    real: Tensor
    """(rows, m): false where a short sentence left only padding to keep."""
    table: Tensor
    """(rows, head, tail, class)"""
    cube: Tensor
    """(rows, head, tail, value, class)"""


def decode(scores: PrunedScores, relations: list[str], qualifiers: list[str], threshold: float = 0.0) -> list[Found]:
    """Make a fact of each box of adjacent cells that are not null, labelled by the box's mean probabilities.

    Its confidence is the product of those of its relation and its qualifier.
    """
    cells = (
        ((scores.cube.max(-1).indices != NULL) & outer(scores.real, scores.real, scores.real)).nonzero().cpu().numpy()
    )
    positions = scores.positions.cpu().numpy()
    cell_rows, ranks = np.hsplit(cells, [1])
    rows, spans = merge_cells(np.hstack([cell_rows, positions[cell_rows, ranks]]))

    # A box grows a word at a time, so its words were all kept, and their ranks among the kept words are a span too.
    first_ranks = (positions[rows, None] == spans[..., :1]).argmax(-1)
    sizes = spans[..., 1] - spans[..., 0]
    best_relations, p = best_labels(scores.table, rows, first_ranks[:, :2], sizes[:, :2], FIRST_RELATION)
    best_qualifiers, q = best_labels(scores.cube, rows, first_ranks, sizes, FIRST_QUALIFIER)
    sure = p * q >= threshold
    relation_names = [relations[number] for number in best_relations[sure].tolist()]
    qualifier_names = [qualifiers[number] for number in best_qualifiers[sure].tolist()]
    return facts_by_row(len(positions), rows[sure], spans[sure], relation_names, qualifier_names, (p * q)[sure])


def merge_cells(cells: Integers) -> tuple[Integers, Integers]:
    """Grow boxes from cells, (row, i, j, k) in lexicographic order. Return their rows and (boxes, 3, 2) spans.

    A cell joins the first box of its row that it touches, or starts one. So each depends on all before it, and this
    is a loop over plain integers.
    """
    rows: list[int] = []
    boxes: list[list[int]] = []
    in_row: list[list[int]] = []
    last_row = None
    for row, i, j, k in zip(*cells.T.tolist(), strict=True):
        if row != last_row:
            last_row, in_row = row, []
        for box in in_row:
            _, i_end, j_start, j_end, k_start, k_end = box
            if i <= i_end and j_start - 1 <= j <= j_end and k_start - 1 <= k <= k_end:
                box[1] = i + 1
                if j == j_end:
                    box[3] = j + 1
                elif j < j_start:
                    box[2] = j
                if k == k_end:
                    box[5] = k + 1
                elif k < k_start:
                    box[4] = k
                break
        else:
            box = [i, i + 1, j, j + 1, k, k + 1]
            in_row.append(box)
            boxes.append(box)
            rows.append(row)
    return np.array(rows, np.int64), np.array(boxes, np.int64).reshape(-1, 3, 2)


def outer(heads: Tensor, tails: Tensor, values: Tensor) -> Tensor:
    """Combine three masks over words, each (..., m), into one over cells: (..., m, m, m)."""
    return heads[..., :, None, None] & tails[..., None, :, None] & values[..., None, None, :]


def best_labels(
    logits: Tensor, rows: Integers, starts: Integers, sizes: Integers, first_label: int
) -> tuple[Integers, NDArray[np.float64]]:
    """Return each box's likeliest label, and that label's mean probability. Only the boxes' cells leave the device.

    `starts` and `sizes` have a column for each axis of the logits between the row and the label.
    """
    cells, boxes = rows, np.arange(len(rows))
    for axis, length in enumerate(logits.shape[1:-1]):
        along = sizes[boxes, axis]
        cells, boxes = ranges(cells * length + starts[boxes, axis], along), boxes.repeat(along)
    chosen = logits.flatten(0, -2)[torch.from_numpy(cells).to(logits.device)]
    probabilities = chosen.float().softmax(-1).cpu().numpy()
    volumes = sizes.prod(1)
    in_box = np.ones(len(cells), np.float32), np.arange(len(cells)), np.concatenate([[0], volumes.cumsum()])
    sums = (csr_array(in_box, shape=(len(rows), len(cells))) @ probabilities)[:, first_label:]
    labels = sums.argmax(1)
    return labels, sums[np.arange(len(rows)), labels] / volumes
