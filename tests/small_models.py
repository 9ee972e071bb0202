"""Tiny tokenizers and models, made in a moment, and a way to decide what such a model writes."""

import torch
from tokenizers import AddedToken, Tokenizer, decoders, models, pre_tokenizers, processors
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast


def tokenizer_with(words=(), specials=(), eos="</s>", template=None):
    """One token for each byte and for each of `words`, which may span spaces. It adds `<s>` to a text."""
    to_bytes = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    pieces, merges = sorted(to_bytes.alphabet()), []
    for word in words:
        ((spelled, _),) = to_bytes.pre_tokenize_str(word)
        for end in range(2, len(spelled) + 1):
            if spelled[:end] not in pieces:
                pieces.append(spelled[:end])
                merges.append((spelled[: end - 1], spelled[end - 1]))
    core = Tokenizer(models.BPE({piece: number for number, piece in enumerate(pieces)}, merges))
    core.pre_tokenizer, core.decoder = to_bytes, decoders.ByteLevel()
    core.add_special_tokens([AddedToken(text, normalized=False) for text in ("<s>", eos, *specials)])
    core.post_processor = processors.TemplateProcessing("<s> $A", None, [("<s>", core.token_to_id("<s>"))])
    return PreTrainedTokenizerFast(
        tokenizer_object=core, bos_token="<s>", eos_token=eos, chat_template=template
    )


def model_for(tokenizer):
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    ids = {"bos_token_id": tokenizer.bos_token_id, "eos_token_id": tokenizer.eos_token_id}
    torch.manual_seed(0)
    config = LlamaConfig(
        vocab_size=len(tokenizer), max_position_embeddings=4096, initializer_range=0.5, **sizes, **ids
    )
    return LlamaForCausalLM(config).eval()


def likelihood(model, tokens):
    """Of all tokens but the first."""
    with torch.no_grad():
        chances = model(torch.tensor([tokens])).logits[0, :-1].log_softmax(-1)
    return chances[range(len(tokens) - 1), tokens[1:]].double().sum().item()


def say(model, tokens):
    """Make the model write these tokens, which must all differ, whatever it is asked."""
    assert len(set(tokens)) == len(tokens)
    following = torch.full([model.config.vocab_size], tokens[0])
    following[tokens[:-1]] = torch.tensor(tokens[1:])

    def choose(_, __, inputs, output):
        rows = inputs.get("logits_to_keep", 1)
        last = inputs["input_ids"][:, rows if torch.is_tensor(rows) else slice(-1, None)]
        output.logits = 50.0 * torch.nn.functional.one_hot(following[last], len(following))

    model.register_forward_hook(choose, with_kwargs=True)
