"""Recipes: small TOML files that say what to train and how to search."""

from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from qgen_model.core.errors import InputError
from qgen_model.core.files import read_toml
from qgen_model.core.options import MAX_BEAM, MAX_FOCUS, Window

RECIPES = Path(__file__).parents[1] / "recipes"
_MAX_EXTENDS = 10


class Section(BaseModel):
    """A table of a recipe. It refuses options that it does not know."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Training(Section):
    """The optimiser and the budget."""

    epochs: float = Field(1, gt=0)
    batch_size: int = Field(64, ge=1)
    learning_rate: float = Field(2e-3, gt=0)
    warmup_steps: int = Field(0, ge=0)
    decay: bool = Field(True, description="Lower the rate to zero over the run, along a cosine.")
    weight_decay: float = Field(0, ge=0)
    tight_batches: bool = Field(
        False, description="A batch's questions are of like length, as well as its windows."
    )
    clip_norm: float = Field(1, ge=0, description="The gradient's greatest norm. 0 clips nothing.")
    check_every: int = Field(200, ge=1, description="Steps between dev losses and checkpoints.")
    dev_examples: int = Field(1000, ge=1)
    seed: int = Field(0, ge=0)


class Mix(Section):
    """The weight of each kind of text among the questions to train on."""

    squad: float = Field(1, ge=0, description="The data folder's own `train` and `dev`.")
    stories: float = Field(0, ge=0)
    textbooks: float = Field(0, ge=0)
    written: float = Field(0, ge=0, description="Model-written questions.")
    written_about: list[Literal["squad", "stories", "textbooks"]] = Field(
        ["squad", "stories", "textbooks"], min_length=1, description="The texts to take those for."
    )
    questions: int = Field(ge=1, description="How many to take in all.")
    skip: int = Field(0, ge=0, description="How many to pass over: those of earlier stages.")
    least_support: float = Field(
        0.5,
        ge=0,
        le=1,
        description="The share of a question's content words that its window holds.",
    )

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if not (self.squad or self.stories or self.textbooks or self.written):
            raise ValueError("give a weight to squad, stories, textbooks or written")
        return self


class Search(Section):
    """The defaults of beam search."""

    beam_size: int = Field(5, ge=1, le=MAX_BEAM)
    length_penalty: float = Field(1.0, ge=0, le=3)
    length_offset: int = Field(0, ge=0, description="Added to the length first (equation 2.1).")
    focus: float = Field(0, ge=0, le=MAX_FOCUS)
    vagueness: float = Field(0, ge=0, description="The cost of a pronoun with nothing to refer to.")
    bans: bool = Field(
        True, description="Off, search bans the unknown word alone, as in the thesis."
    )


class Copying(Section):
    """Which routes can write a word, and which of them training rewards (the thesis, chapter 4)."""

    routes: Literal["both", "shortlist", "pointer"] = "both"
    targets: Literal["latent", "phrase", "shortlist_first", "copy_first"] = "latent"
    place: Literal["first", "smart"] = Field(
        "first", description="The occurrence that a `shortlist_first` or `copy_first` target takes."
    )
    distinct: bool = Field(
        False, description="The pointer chooses among distinct words (section 4.4)."
    )
    copy_only: bool = Field(False, description="What stands in the window cannot be generated.")
    entropy_weight: float = Field(0, ge=0)
    suppression_weight: float = Field(0, ge=0)

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if self.place == "smart" and self.targets in ("latent", "phrase"):
            raise ValueError(f'place = "smart" contradicts targets = "{self.targets}"')
        if self.distinct and (self.place == "smart" or self.targets == "phrase"):
            raise ValueError('distinct = true leaves no occurrences for "smart" or "phrase"')
        if self.routes == "shortlist":
            needing = {
                "distinct = true": self.distinct,
                "copy_only = true": self.copy_only,
                'place = "smart"': self.place == "smart",
                f'targets = "{self.targets}"': self.targets in ("copy_first", "phrase"),
            }
            if option := next((name for name, is_set in needing.items() if is_set), None):
                raise ValueError(f'{option} needs a pointer, and routes = "shortlist" has none')
        return self


class BaseRecipe(Section):
    """What every recipe has."""

    system: str
    summary: str = ""


class GeneratorRecipe(BaseRecipe):
    """What every trained question generator has."""

    start_from: str = Field(
        "", description="The model, or the recipe under `stages/`, whose weights start the run."
    )
    window: Window = Window()
    copying: Copying = Copying()
    search: Search = Search()
    training: Training = Training()


R = TypeVar("R", bound=BaseRecipe)


def recipe_names() -> list[str]:
    """The shipped recipes."""
    return sorted(
        path.relative_to(RECIPES).with_suffix("").as_posix() for path in RECIPES.rglob("*.toml")
    )


def read_options(name_or_path: str | Path) -> dict[str, Any]:
    """The options of a shipped recipe or a TOML file, not yet checked."""
    return _read(_locate(name_or_path, Path()), _MAX_EXTENDS)


def check_recipe(kind: type[R], options: dict[str, Any], name: str) -> R:
    """Check a recipe's options, and name each one that is unknown or contradictory."""
    try:
        return kind.model_validate(options)
    except ValidationError as error:
        problems = [
            ": ".join(filter(None, [".".join(map(str, problem["loc"])), _plainly(problem)]))
            for problem in error.errors()
        ]
        raise InputError("bad_recipe", f"In the recipe {name}: {'; '.join(problems)}.") from error


def _plainly(problem: ErrorDetails) -> str:
    if problem["type"] == "extra_forbidden":
        return "no such option"
    return str(problem["msg"]).removeprefix("Value error, ")


def _locate(name_or_path: str | Path, beside: Path) -> Path:
    if name_or_path in recipe_names():
        return RECIPES / f"{name_or_path}.toml"
    if not (beside / name_or_path).is_file():
        raise InputError(
            "unknown_recipe",
            f"{name_or_path} is neither a TOML file nor one of {', '.join(recipe_names())}.",
        )
    return beside / name_or_path


def _read(path: Path, depth: int) -> dict[str, Any]:
    """The file's options, laid over those of the recipe that it `extends`."""
    options = read_toml(path)
    if "extends" not in options:
        return options
    if not depth:
        raise InputError("bad_recipe", f"`extends` in {path} goes round in a circle.")
    merged = _read(_locate(str(options.pop("extends")), path.parent), depth - 1)
    for key, value in options.items():
        both_tables = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = merged[key] | value if both_tables else value
    return merged
