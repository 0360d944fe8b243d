"""`propsuggest serve`"""

from contextlib import suppress
from typing import Annotated
from urllib.parse import urlsplit

from propsuggest.core.errors import UsageError
from propsuggest.tui.cli.editing import AllOption, HideOption
from propsuggest.tui.cli.options import RankerOption, StoreOption, takes
from propsuggest.tui.cli.output import opened, progress_bar, say


def serve(
    store: StoreOption = None,
    ranker: RankerOption = None,
    target: Annotated[
        list[str] | None,
        takes(
            "NAME", "Load only property and this: value, unit, qualifier or reference. Repeat it for more."
        ),
    ] = None,
    host: Annotated[str, takes("ADDRESS", "Where to listen; 0.0.0.0 is every interface.")] = "127.0.0.1",
    port: Annotated[int, takes("N", "0 takes any that is free.", min=0, max=65_535)] = 8080,
    workers: Annotated[int, takes("N", "Processes that answer. Each holds the models.", min=1, max=64)] = 2,
    allow_origin: Annotated[
        list[str] | None, takes("URL", "A wiki whose gadgets may call the server. Repeat it for more.")
    ] = None,
    all: AllOption = False,
    hide: HideOption = None,
) -> None:
    """Answer Wikibase's PropertySuggester, gadgets and scripts over HTTP.

    The first --ranker answers the wiki. Without one it is next, or WD_context on a store of rules alone.
    """
    from propsuggest.core.statements.questions import Target
    from propsuggest.store.serving.plan import Options
    from propsuggest.store.serving.supervisor import Supervisor

    origins = tuple(map(_origin, allow_origin or ()))
    targets = tuple(map(Target.named, target or ()))
    options = Options(tuple(ranker or ()), targets, all, tuple(hide or ()), origins)
    source = opened(store)
    if store is not None and source.summary.caveats:
        say(f"Note: This store is {' and '.join(source.summary.caveats)}.")
    Supervisor(source, options, workers, say).run(host, port, progress_bar)


def _origin(url: str) -> str:
    """As a browser sends it."""
    if url == "*":
        return url
    with suppress(ValueError):
        parts = urlsplit(url.strip().lower())
        if parts.hostname and (usual := {"http": ":80", "https": ":443"}.get(parts.scheme)):
            return f"{parts.scheme}://{parts.netloc.removesuffix(usual)}"
    raise UsageError(f"--allow-origin takes a site such as https://wiki.example.org, or *, not {url!r}.")
