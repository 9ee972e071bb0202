"""Small random models, and a way to put the same requests to `hf` and `hf-fast`."""

import pytest
import torch
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from lm_eval_icelandic.engine.model import FastHFLM

SHOTS = "".join(
    f"Question: what is {n} and {n + 3} together?\nAnswer: it is {2 * n + 3}.\n\n" for n in range(4)
)
SMALL = {
    "hidden_size": 32,
    "intermediate_size": 48,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 8,
    "max_position_embeddings": 512,
    # Large weights, so that a wrong key or position moves the scores far beyond the tolerance.
    "initializer_range": 0.2,
    "bos_token_id": 0,
    "eos_token_id": 0,
    "pad_token_id": 0,
}


class Ask:
    """Calls a back end as the harness does."""

    prompts = (
        SHOTS + "Question: what is 7 and 10 together?\nAnswer:",
        SHOTS + "Question: what is 7 and 12 together?\nAnswer:",
        SHOTS + "Question: who lives in Reykjavík, and what do they do there all winter?\nAnswer:",
        "One, two, three, one, two, three, one,",
    )
    pairs = (
        *((prompt, ending) for prompt in prompts for ending in (" it", " it is 17.", " Þórður")),
        ("", "No context at all."),
    )

    @staticmethod
    def requests(kind, arguments):
        return [Instance(kind, {}, args, index) for index, args in enumerate(arguments)]

    def score(self, lm, pairs=pairs):
        return lm.loglikelihood(self.requests("loglikelihood", pairs), disable_tqdm=True)

    def generate(self, lm, prompts=prompts, **settings):
        settings = {"until": [], "max_gen_toks": 12, "do_sample": False} | settings
        arguments = [(prompt, settings) for prompt in prompts]
        return lm.generate_until(self.requests("generate_until", arguments), disable_tqdm=True)

    def same_scores(self, stock, fast, pairs=pairs):
        expected, actual = self.score(stock, pairs), self.score(fast, pairs)
        # A long sum's rounding grows with its size, and depends on the CPU's kernels.
        close = pytest.approx([value for value, _ in expected], abs=1e-4, rel=5e-6)
        assert [value for value, _ in actual] == close
        assert [greedy for _, greedy in actual] == [greedy for _, greedy in expected]
        return actual

    def same_text(self, stock, fast, prompts=prompts, **settings):
        actual = self.generate(fast, prompts, **settings)
        assert actual == self.generate(stock, prompts, **settings)
        return actual


@pytest.fixture(scope="session")
def ask():
    return Ask()


@pytest.fixture(scope="session")
def tokenizer():
    """SmolLM2's tokenizer, retrained down to a vocabulary that keeps the small models small."""
    full = AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
    return full.train_new_from_iterator([SHOTS], vocab_size=320, show_progress=False)


@pytest.fixture(scope="session")
def small_model(tokenizer):
    def build(model_type="llama", **options):
        torch.manual_seed(0)
        options = SMALL | {"vocab_size": len(tokenizer)} | options
        if model_type == "gemma3":  # The text model sits beside one for images.
            vision = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "image_size": 32}
            options = {"text_config": options, "vision_config": vision, "mm_tokens_per_image": 4}
        config = AutoConfig.for_model(model_type, **options)
        return AutoModelForCausalLM.from_config(config, attn_implementation="eager").eval()

    return build


@pytest.fixture(scope="session")
def both(tokenizer):
    """Return `hf` and `hf-fast` over one loaded model. Small packs make every request span several.

    `hf` has no logits cache here, because that misreads one text split at two places.
    """

    def build(model, pack_tokens=48, cache_tokens=None, **arguments):
        arguments = {"tokenizer": tokenizer} | arguments
        fast = FastHFLM(model, pack_tokens=pack_tokens, cache_tokens=cache_tokens, **arguments)
        return HFLM(model, logits_cache=False, **arguments), fast

    return build


@pytest.fixture
def passes():
    """Return a function that starts recording the number of tokens in each pass through a model."""
    hooks = []

    def record(model):
        sizes = []
        embeddings = model.get_input_embeddings()
        hooks.append(embeddings.register_forward_pre_hook(lambda _, args: sizes.append(args[0].numel())))
        return sizes

    yield record
    for hook in hooks:
        hook.remove()
