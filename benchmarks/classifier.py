"""Designs of the classifier, with each source of labelled turns left out in turn.

Run it with `python -m benchmarks.classifier FILE.jsonl…`. A design is a choice of features
for the same regression. It trains on the shipped examples and on all sources in the files but one,
and is tested on that one. The turns in `unseen_languages.jsonl` count as a source that is never
trained on. The weights are not rounded, as the shipped ones are.
"""

import re
import sys
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from core.classifier.examples import read_examples
from core.classifier.features import extract_features
from scripts.build_classifier import importance

UNSEEN = Path(__file__).parents[1] / "tests" / "core" / "classifier" / "unseen_languages.jsonl"
CUES, WORDS, MEANING = r"[a-z_]+", r"[qr]:.*", r"[qr]\d+"
DESIGNS = {
    "Words": [WORDS],
    "Words, meaning": [WORDS, MEANING],
    "Cues, words": [CUES, WORDS],
    "Cues, words, meaning": [CUES, WORDS, MEANING],
}


def left_out_in_turn(matrix, rows, tested):
    labels, sources = np.array([row.high for row in rows]), np.array([row.source for row in rows])
    counts = np.array([importance(row) for row in rows])
    caught = np.zeros(len(labels), bool)
    for source in tested:
        trained = (sources != source) & (sources != UNSEEN.stem)
        common = matrix[trained].getnnz(axis=0) >= 2
        regression = LogisticRegression(C=3, max_iter=2000)
        regression.fit(matrix[trained][:, common], labels[trained], counts[trained])
        caught[sources == source] = regression.predict(matrix[sources == source][:, common])
    return caught


def describe(rows, caught, source_set):
    labels = np.array([row.high for row in rows])
    inside = np.array([row.source in source_set for row in rows])
    coding = inside & [row.coding for row in rows]
    english = np.array([row.language == "en" for row in rows])
    parts = {"English": inside & ~coding & english, "other": inside & ~coding & ~english}
    scores = [
        f"{name} F1 {f1_score(labels[part], caught[part]):.2f} ({part.sum()} rows)"
        for name, part in parts.items()
        if part.any()
    ]
    return f"{', '.join(scores)}, coding turns flagged {caught[coding].sum()}/{coding.sum()}"


def main(files):
    sets = {file.stem: read_examples(file) for file in [*files, UNSEEN]}
    rows = [*read_examples(), *(row for examples in sets.values() for row in examples)]
    tested = {name: {row.source for row in examples} for name, examples in sets.items()}
    features = [extract_features(row.request, row.reply) for row in rows]
    columns = DictVectorizer().fit(features)
    everything = csr_matrix(columns.transform(features))
    for design, kinds in DESIGNS.items():
        wanted = [bool(re.fullmatch("|".join(kinds), name)) for name in columns.feature_names_]
        caught = left_out_in_turn(everything[:, wanted], rows, set().union(*tested.values()))
        for name, source_set in tested.items():
            print(f"{design}; {name}: {describe(rows, caught, source_set)}", flush=True)


if __name__ == "__main__":
    main(map(Path, sys.argv[1:]))
