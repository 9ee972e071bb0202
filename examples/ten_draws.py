"""Score one model on ten draws of shots, and load it only once. Then: lm-eval-icelandic compare OUTPUT_PATH

python examples/ten_draws.py --model_args pretrained=HuggingFaceTB/SmolLM2-135M --output_path runs/smol
"""

import argparse
import json
from collections.abc import Sequence

import lm_eval
from lm_eval.api.registry import get_model
from lm_eval.loggers import EvaluationTracker
from lm_eval.tasks import TaskManager
from lm_eval.utils import simple_parse_args_string


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Options without help are as in lm_eval.")
    parser.add_argument("--draws", type=int, default=10, help="how many in all")
    parser.add_argument("--first_draw", type=int, default=0, help="to go on after a stop, or to add draws")
    parser.add_argument("--model", default="hf-fast")
    parser.add_argument("--model_args", type=simple_parse_args_string, required=True)
    parser.add_argument("--tasks", default="icelandic_suite")
    parser.add_argument("--output_path", required=True)
    parser.add_argument("--apply_chat_template", action="store_true")
    parser.add_argument("--device", default="cuda:0", help="without a GPU, this falls back to the CPU")
    parser.add_argument("--num_fewshot", type=int)
    parser.add_argument("--gen_kwargs")
    parser.add_argument("--limit", type=int)
    parser.add_argument("--metadata", type=json.loads, default={})
    given = parser.parse_args(arguments)

    model = get_model(given.model).create_from_arg_obj({"device": given.device} | given.model_args)
    for draw in range(given.first_draw, given.draws):
        options = given.metadata.get("icelandic", {}) | {"draw": draw}
        tracker = EvaluationTracker(output_path=given.output_path)
        results = lm_eval.simple_evaluate(
            model=model,
            # Only recorded, since the model is loaded. It is how compare knows the draws to be of one model.
            model_args=given.model_args,
            tasks=given.tasks.split(","),
            # Leaving the stock tasks unindexed saves seconds in each draw.
            task_manager=TaskManager(include_defaults=False, metadata={"icelandic": options}),
            apply_chat_template=given.apply_chat_template,
            num_fewshot=given.num_fewshot,
            gen_kwargs=given.gen_kwargs,
            limit=given.limit,
            evaluation_tracker=tracker,
        )
        # With several processes, only the first gets results.
        if results:
            results["config"]["model"] = given.model
            samples = results.pop("samples")
            tracker.save_results_aggregated(results, samples)
            for task, logged in samples.items():
                tracker.save_results_samples(task, logged)
            print(f"Saved draw {draw} in {given.output_path}")


if __name__ == "__main__":
    main()
