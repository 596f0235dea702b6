"""How many of textbook authors' own wrong answers qgen offers, and the weights that rank them.

    python -m benchmarks.wrong_answers data [--split dev] [--fit]

It takes the multiple-choice questions whose right answer is a phrase of their section. A wrong
answer counts if it has the same words, apart from case, number and articles. No reader is used.
`--fit` prints the weights for `quiz/siblings.py`, from the training books.
"""

from pathlib import Path

import click
import numpy as np
import statsmodels.api as sm

from qgen_model.datasets.textbooks import load_textbooks
from qgen_model.documents.plain import read_pasted
from qgen_model.quiz.material import Material
from qgen_model.quiz.passages import split_passages
from qgen_model.quiz.phrases import key_of
from qgen_model.quiz.siblings import WEIGHTS, Siblings
from qgen_model.quiz.targets import find_targets
from qgen_model.quiz.terms import explains, find_terms
from qgen_model.quiz.wrong_answers import WrongAnswers

LONGEST_OPTION_WORDS = 4


def cases(data: Path, split: str, every: int):
    """Each question with short options, with its section's siblings and its answer's place."""
    for section in load_textbooks(data, split)[::every]:
        short = [
            asked
            for asked in section.multiple_choice
            if all(len(option.split()) <= LONGEST_OPTION_WORDS for option in asked.options)
        ]
        if not short:
            continue
        document = read_pasted(section.text)
        material = Material.read(document, split_passages(document))
        terms = find_terms(material)
        siblings = Siblings(material, terms, find_targets(material, terms))
        for asked in short:
            right = key_of(asked.options[asked.answer])
            if places := material.mentions(right):
                wrong = set(map(key_of, asked.options)) - {right}
                yield siblings, max(places[:40], key=explains), asked.question, wrong


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--split", default="dev")
@click.option("--every", default=1, help="Take only every nth section.")
@click.option("--fit", is_flag=True)
def main(data: Path, split: str, every: int, fit: bool) -> None:
    if fit:
        traits, labels = [], []
        for siblings, answer, _, wrong in cases(data, "train", every):
            own = siblings.phrase_at(answer)
            others = siblings.around(own)
            if any(other.key in wrong for other in others):
                traits += [siblings.traits(own, other) for other in others]
                labels += [other.key in wrong for other in others]
        weights = sm.Logit(np.array(labels), np.array(traits, float)).fit(disp=False).params
        print(dict(zip(WEIGHTS, weights.round(2).tolist(), strict=True)))
        return
    counts = []
    for siblings, answer, question, wrong in cases(data, split, every):
        offered = {
            key_of(each.text) for each in WrongAnswers(siblings, None).choose(answer, question)
        }
        present = sum(bool(siblings.material.mentions(key)) for key in wrong)
        counts.append((len(wrong), present, len(offered), len(offered & wrong)))
    theirs, present, ours, shared = np.sum(counts, 0)
    print(
        f"{len(counts)} questions, with {theirs} wrong answers, of which {present} stand in the "
        f"section. qgen offers {ours}, among them {shared / theirs:.1%} of the authors'."
    )


if __name__ == "__main__":
    main()
