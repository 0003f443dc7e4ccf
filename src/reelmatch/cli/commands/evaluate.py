import reelmatch
from reelmatch.cli.config_options import (
    ConfigArgument,
    DataOption,
    OutOption,
    SeedOption,
    SetOption,
    changes_of,
)
from reelmatch.cli.options import LibraryOption


def evaluate(
    config: ConfigArgument,
    data: DataOption = None,
    out: OutOption = None,
    seeds: SeedOption = None,
    settings: SetOption = None,
    library: LibraryOption = None,
) -> None:
    """Print the papers' tables for your data, training whatever is missing."""
    from reelmatch.research.tables import markdown_of

    changes = changes_of(settings)
    print(
        markdown_of(
            reelmatch.evaluate(config, data=data, out=out, seeds=seeds, changes=changes, library=library)
        )
    )
