"""Sassy (Beeloo and Groot Koerkamp), through its Python package, in whichever of its modes is fastest."""

import itertools
import statistics
import time
from collections.abc import Sequence
from dataclasses import dataclass

import sassy

# Its `dna` alphabet cannot batch patterns.
MODES = [("dna", "single"), ("iupac", "single"), ("iupac", "batch_patterns"), ("dna", "batch_texts")]
TRIAL_LETTERS = 1_000_000
TRIAL_PATTERNS = 64


@dataclass(frozen=True)
class Search:
    patterns: Sequence[bytes]
    texts: Sequence[bytes]
    errors: int
    both_strands: bool
    threads: int

    def run(self, alphabet: str, mode: str) -> tuple[float, list[sassy.Match]]:
        searcher = sassy.Searcher(alphabet, rc=self.both_strands)
        began = time.perf_counter()
        if len(self.patterns) == len(self.texts) == 1:
            matches = searcher.search(self.patterns[0], self.texts[0], self.errors)
        else:
            matches = searcher.search_many(self.patterns, self.texts, self.errors, self.threads, mode)
        return time.perf_counter() - began, matches

    def fastest(self, runs: int) -> tuple[str, float, dict[int, int]]:
        """The mode, its median time, and the least cost of each pattern that it found."""
        texts = [text[:TRIAL_LETTERS] for text in self.texts]
        trial = Search(self.patterns[:TRIAL_PATTERNS], texts, self.errors, self.both_strands, self.threads)
        modes = MODES if len(self.patterns) > 1 else MODES[:2]
        alphabet, mode = min(modes, key=lambda choice: min(trial.run(*choice)[0] for _ in range(2)))
        results = [self.run(alphabet, mode) for _ in range(runs)]
        least: dict[int, int] = {}
        for match in results[0][1]:
            least[match.pattern_idx] = min(match.cost, least.get(match.pattern_idx, match.cost))
        return f"Sassy ({alphabet}, {mode})", statistics.median(seconds for seconds, _ in results), least


def all_ends(patterns: Sequence[bytes], text: bytes, errors: int) -> list[tuple[int, int, int]]:
    """The end, pattern and cost of each match on the forward strand, in that order."""
    searcher = sassy.Searcher("dna", rc=False)
    found = (
        [(match.text_end, number, match.cost) for match in searcher.search_all(pattern, text, errors)]
        for number, pattern in enumerate(patterns)
    )
    return sorted(itertools.chain.from_iterable(found))
