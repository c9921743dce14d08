"""`--help`: the commands, and every option."""

from bench.commands.arguments import COMMANDS, Arguments
from bench.config.catalogue import AXES, CONF, options
from bench.console import say

_FLAGS = """
Flags
  -m, --multirun         accepted for Hydra's sake: selector=mrmr,pca sweeps with or without it
  --config-dir DIR       look for your own options in DIR/selector/, DIR/classifier/ and so on
  --cfg job              print each pipeline's settings, and run nothing
"""


def main(arguments: Arguments) -> int:
    say("Find out which breast-cancer CAD pipeline is best on your data.\n\nCommands")
    say(f"  python -m bench {'[-m] KEY=VALUE...':32}evaluate a pipeline or a grid, and compare")
    for name, (takes, does) in COMMANDS.items():
        say(f"  python -m bench {f'{name} {takes}':32}{does}")
    say(_FLAGS)
    defaults, keys = (CONF / "config.yaml").read_text(encoding="utf-8").split("\n\n", 1)
    for axis in (*AXES, "+experiment", "hydra/sweeper"):
        say(f"{axis}=", "bold")
        for name, description in options(axis.lstrip("+"), arguments.config_dirs).items():
            mark = " (default)" if f"- {axis}: {name}\n" in defaults else ""
            say(f"  {name + mark:23}{description}")
    say("\nOther keys", "bold")
    say("\n".join(f"  {line}" for line in keys.splitlines() if line))
    say("\nAn option's settings are keys too, as in selector.k=13 or dataset.root=DIR.")
    return 0
