"""Decides whether an interrupted build's checkpoint still holds."""

import hashlib
import os

from propsuggest.store.ingest.options import BuildOptions
from propsuggest.store.ingest.staging import shard_paths
from propsuggest.store.ingest.workspace import Checkpoint, Workspace
from propsuggest.store.readers.parsed import SCHEMAS
from propsuggest.store.sources.streams import STDIN, is_url, open_source


def starting_point(options: BuildOptions, workspace: Workspace) -> Checkpoint:
    """The last checkpoint, or a blank one if a source or an option that the shards depend on has changed."""
    sources = [*options.labels, *options.sources]
    places = [source if source == STDIN or is_url(source) else os.path.realpath(source) for source in sources]
    request = ascii((places, len(options.labels), options.wanted, options.limit, str(SCHEMAS)))
    digest = hashlib.sha256(request.encode()).hexdigest()
    last = workspace.load()
    holds = (
        last is not None
        and (last.request, last.shard_folder) == (digest, workspace.shard_folder)
        and can_resume(last)
        # Adding either option keeps what was read; taking away one that was used does not.
        and (options.allow_partial or not last.passed_cut)
        and (options.skip_broken or not last.passed_broken)
        and options.sample <= (last.thinned_for or options.sample)
        and all(path.exists() for name in SCHEMAS for path in shard_paths(workspace, last, name))
        and all(_version(source) == version for source, version in zip(sources, last.versions, strict=False))
    )
    return last if last and holds else workspace.start_afresh(digest)


def can_resume(checkpoint: Checkpoint | None) -> bool:
    return checkpoint is not None and checkpoint.shards > 0 and all(checkpoint.versions)


def _version(source: str) -> str | None:
    with open_source(source) as stream:
        return stream.version
