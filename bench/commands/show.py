"""`--cfg job`: each pipeline's settings."""

from omegaconf import OmegaConf

from bench.commands.arguments import Arguments
from bench.config.composer import Composer
from bench.console import say


def main(arguments: Arguments) -> int:
    recipes = Composer(arguments.config_dirs).grid(arguments.overrides)
    say("---\n".join(OmegaConf.to_yaml(recipe.config) for recipe in recipes))
    return 0
