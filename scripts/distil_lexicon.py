"""Make core/classifier/lexicon.bin from a multilingual sentence model. It takes a few minutes.

This needs `pip install torch transformers`, and downloads the model. Afterwards raise
FEATURE_VERSION and rebuild the weights.
"""

import json
import re

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans

from core.classifier.features import BITS, LEXICON, pack_lexicon

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# The pieces of its vocabulary that start a word, and any piece of Chinese, Japanese or Korean.
WORD = re.compile(
    r"▁([a-zß-ÿœ]{2,}|[\u0430-\u044fё]{2,})|▁?([\u3041-\u30fa\u30fc\u3400-\u9fff]+|[가-힣]+)"
)
SCRIPTS_START_AT = [0x400, 0x3000, 0xAC00]  # After Latin: Cyrillic, kana and Chinese, Hangul.
DIMENSIONS = 128
CONCEPTS = 1024
COMMON = 1e-4  # A word of this frequency counts half.
BATCH = 256

Vectors = NDArray[np.float32]


def ask_teacher() -> tuple[dict[str, float], Vectors]:
    """Each word's log frequency, and its vector as a sentence of its own."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(TEACHER), AutoModel.from_pretrained(TEACHER)
    vocabulary = json.loads(tokenizer.backend_tokenizer.to_str())["model"]["vocab"]
    words, sentences = {}, []
    for token, (piece, frequency) in sorted(enumerate(vocabulary), key=lambda item: -item[1][1]):
        if (found := WORD.fullmatch(piece.lower())) and (word := found[1] or found[2]) not in words:
            words[word] = frequency
            sentences.append([tokenizer.cls_token_id, token, tokenizer.sep_token_id])
    with torch.inference_mode():
        batches = torch.tensor(sentences).split(BATCH)
        vectors = torch.cat([model(batch).last_hidden_state.mean(1) for batch in batches])
    return words, vectors.numpy()


def distil(words: dict[str, float], vectors: Vectors) -> bytes:
    scripts = np.digitize([ord(word[0]) for word in words], SCRIPTS_START_AT)
    for script in set(scripts):  # What a script's words share is not their meaning.
        vectors[scripts == script] -= vectors[scripts == script].mean(0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    spread, axes = np.linalg.eigh(vectors.T @ vectors)
    reduced = vectors @ axes[:, -DIMENSIONS:] / spread[-DIMENSIONS:] ** 0.25
    # Each bit says on which side of a random plane the word lies.
    planes, _ = np.linalg.qr(np.random.default_rng(0).normal(size=(BITS, BITS)))
    codes = np.packbits(reduced @ planes[:DIMENSIONS] > 0, axis=1)
    weights = 255 * COMMON / (COMMON + np.exp(list(words.values())))
    clusters = KMeans(CONCEPTS, init="random", n_init=1, max_iter=10, random_state=0)
    concepts = clusters.fit_predict(reduced / np.linalg.norm(reduced, axis=1, keepdims=True))
    records = np.column_stack([weights.round(), *divmod(concepts, 256), codes]).astype(np.uint8)
    return pack_lexicon(dict(zip(words, map(bytes, records), strict=True)))


if __name__ == "__main__":
    LEXICON.write_bytes(distil(*ask_teacher()))
