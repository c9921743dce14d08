"""Evaluate one pipeline, a grid or a search, and compare."""

from bench.commands.arguments import Arguments
from bench.config.composer import Composer


def main(arguments: Arguments) -> int:
    composer = Composer(arguments.config_dirs)
    config = composer.hydra_config(arguments.overrides)
    if config.hydra.runtime.choices["hydra/sweeper"] != "basic":
        from bench.search.command import search

        return search(arguments, composer, config)
    recipes = composer.grid(arguments.overrides)
    # Imported only now, so that a typo is answered at once.
    from bench.grid import compare_grid

    return compare_grid(arguments.typed, recipes, config)
