"""`--cfg job`: each pipeline's settings."""

from omegaconf import OmegaConf

from bench.commands.arguments import Arguments
from bench.config.composer import Composer
from bench.console import say
from bench.errors import UsageError


def main(arguments: Arguments) -> int:
    if any(override.startswith("hydra/sweeper=") for override in arguments.overrides):
        raise UsageError("--cfg job shows a grid, not a search. Give each key a value or a list.")
    recipes = Composer(arguments.config_dirs).grid(arguments.overrides)
    say("---\n".join(OmegaConf.to_yaml(recipe.config) for recipe in recipes))
    return 0
