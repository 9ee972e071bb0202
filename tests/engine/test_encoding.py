"""Tokenizing a shared prefix once gives the same tokens as tokenizing each text whole."""

from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import SentencePieceBPETokenizer, Tokenizer
from tokenizers.models import Unigram
from tokenizers.pre_tokenizers import Metaspace
from transformers import AutoTokenizer, PreTrainedTokenizerFast

from lm_eval_icelandic.engine.encoding import SplicingEncoder

PIECES = [
    "the ",
    "Þórður",
    " ",
    " " * 40,
    "\n",
    "\n\n",
    "1",
    "0" * 50,
    "'s",
    "=" * 70,
    "e\u0301",
    "🙂",
    "a" * 90,
]
SPECIAL = "<|endoftext|>"
texts = st.lists(st.sampled_from([*PIECES, SPECIAL]), max_size=30).map("".join)


@pytest.fixture(scope="module", params=["HuggingFaceTB/SmolLM2-135M", "openai-community/gpt2", "trained"])
def any_tokenizer(request):
    if "/" in request.param:
        return AutoTokenizer.from_pretrained(request.param)
    trained = SentencePieceBPETokenizer()
    # As in Llama 2 and Gemma, merges may cross spaces.
    trained.pre_tokenizer = Metaspace(prepend_scheme="first", split=False)
    corpus = [first + second for first in PIECES for second in PIECES]
    trained.train_from_iterator(corpus, 60, special_tokens=["<unk>", SPECIAL], show_progress=False)
    return PreTrainedTokenizerFast(tokenizer_object=trained._tokenizer)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(prefix=texts, endings=st.lists(texts, min_size=2, max_size=4), special=st.sampled_from([[], [1]]))
def test_same_tokens(any_tokenizer, prefix, endings, special):
    def encode(text):
        return [1, *any_tokenizer.encode(text, add_special_tokens=False), *special]

    encoder = SplicingEncoder(encode, partial(any_tokenizer.encode, add_special_tokens=False))
    for ending in endings:
        text = "the " * 400 + prefix + ending
        assert encoder(text) == encode(text)


def test_the_shots_are_tokenized_once(ask, both, small_model, monkeypatch):
    fast = both(small_model())[1]
    shots = ask.prompts[0] * 12
    encode, lengths = fast.tokenizer.encode, []
    monkeypatch.setattr(
        fast.tokenizer, "encode", lambda text, **options: lengths.append(len(text)) or encode(text, **options)
    )
    ask.score(fast, [(f"{shots} {n}", " it") for n in range(3)])
    assert sum(length >= len(shots) for length in lengths) == 1


def test_a_unigram_tokenizer_reads_each_text_whole(ask, both, small_model):
    """One more "a" at the end turns the first token from "b" into "ba"."""
    pieces = {"</s>": 0, "b": -1, "ba": -1, "aa": -1, "c": -1, "ac": -10, "a": -20}
    unigram = Tokenizer(Unigram(list(pieces.items()), unk_id=0))
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=unigram, eos_token="</s>")
    pairs = [("b" + "a" * length + "c", "c") for length in (400, 401)]
    ask.same_scores(*both(small_model(), tokenizer=tokenizer), pairs)
