"""The reader's speed, in CPU time and as ratios from one run."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.verifier.builds import Aligned
from hyperred_build.verifier.learned import LearnedVerifier
from hyperred_build.verifier.reader.claims import claim_of, hypothesis, premise

PEER = "facebook/bart-large-mnli"
LEAST_FACTS_A_SECOND, LEAST_AGAINST_THE_PEER, MOST_AGAINST_QUICK = 130, 20, 3

_PEER_BATCH, _PEER_BATCHES = 8, 6


def print_speeds(facts: Sequence[Aligned], dumps: Path, work: Path) -> None:
    ours, peers = _reader_speed(facts[::5]), _peer_speed(facts[:: len(facts) // (_PEER_BATCH * _PEER_BATCHES)])
    print(f"The reader: {ours:.0f} facts a CPU second (target {LEAST_FACTS_A_SECOND})")
    print(f"{PEER}: {peers:.1f}, so the reader is {ours / peers:.0f} times as fast (target {LEAST_AGAINST_THE_PEER})")
    learned, quick = (_build_seconds(dumps, work / "timed", verify) for verify in ("learned", "quick"))
    print(
        f"A build: {learned:.1f} CPU seconds against {quick:.1f}, {learned / quick:.2f} (target {MOST_AGAINST_QUICK})"
    )


def _reader_speed(facts: Sequence[Aligned]) -> float:
    verifier = LearnedVerifier()
    list(verifier.verify([facts[0].fact]))  # which loads the model
    started = time.process_time()
    list(verifier.verify([aligned.fact for aligned in facts]))
    return len(facts) / (time.process_time() - started)


def _peer_speed(facts: Sequence[Aligned]) -> float:
    """The peer gets the same two texts, in batches of like length."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    torch.set_num_threads(1)
    tokenizer, model = AutoTokenizer.from_pretrained(PEER), AutoModelForSequenceClassification.from_pretrained(PEER)
    claims = sorted((claim_of(aligned.fact) for aligned in facts), key=lambda claim: len(premise(claim, 30)))
    started = time.process_time()
    with torch.inference_mode():
        for start in range(0, len(claims), _PEER_BATCH):
            pairs = [(premise(claim, 30), hypothesis(claim)) for claim in claims[start : start + _PEER_BATCH]]
            model(**tokenizer(pairs, padding=True, return_tensors="pt"))
    return len(claims) / (time.process_time() - started)


def _build_seconds(dumps: Path, out: Path, verify: str) -> float:
    shutil.rmtree(out, ignore_errors=True)
    options = ["--wikipedia", dumps, "--wikidata", dumps, "--out", out, "--verify", verify, "--workers=1", "--quiet"]
    process = subprocess.Popen([sys.executable, "-m", "hyperred", "build", *options], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The build failed.")
    return usage.ru_utime + usage.ru_stime
