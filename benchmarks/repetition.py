"""How often a model repeats a trigram when search bans nothing.

    python -m benchmarks.repetition data/dev.json.gz --model runs/bert-recurrent --sample 300

Search keeps the recipe's beam and length penalty, and the sample is that of `qgen predict`. A
question that the model never finishes counts as repeating.
"""

import json
from pathlib import Path

import click

from qgen_model.core.errors import InputError
from qgen_model.core.options import Options
from qgen_model.datasets.examples import load_examples, sample
from qgen_model.decoding.neural import NeuralModel
from qgen_model.evaluation.faults import repeats_trigram
from qgen_model.models.catalog import load_model, prepare_model
from qgen_model.models.system import GENERATOR
from qgen_model.text.window import cut_passage


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--model", required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--sample", "size", default=500, type=click.IntRange(1), show_default=True)
@click.option("--seed", default=0, show_default=True)
@click.option("--out", type=click.Path(path_type=Path), help="Also write the questions here.")
def main(data: Path, model: Path, size: int, seed: int, out: Path | None) -> None:
    prepare_model(model)
    banning = load_model(model, GENERATOR)
    search = banning.recipe.search.model_copy(update={"bans": False})
    lenient = banning.recipe.model_copy(update={"search": search})
    decoder = NeuralModel(banning.runner, banning.symbols, lenient)
    questions, repeating, unfinished = {}, 0, 0
    for example in sample(load_examples(data), size, seed):
        try:
            bounds = example.answer_start, example.answer_end
            passage = cut_passage(example.context, *bounds, decoder.recipe.window)
            question = decoder.write(passage, Options(count=1)).questions[0].text
        except InputError as error:
            if error.code != "no_question":  # The example's fault, not the model's.
                continue
            question = ""
        questions[example.id] = question
        unfinished += not question
        repeating += not question or repeats_trigram(example, question)
    if out:
        out.write_text(json.dumps(questions, indent=0), "utf-8")
    counts = {"questions": len(questions), "repeating": repeating, "unfinished": unfinished}
    percent = round(100 * repeating / max(len(questions), 1), 2)
    click.echo(json.dumps({"model": model.name, **counts, "percent": percent}))


if __name__ == "__main__":
    main()
