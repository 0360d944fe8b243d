"""The list of protocols."""

from propsuggest.core.errors import UsageError
from propsuggest.core.evaluation.protocols.base import Protocol
from propsuggest.core.evaluation.protocols.history import History
from propsuggest.core.evaluation.protocols.later import Later
from propsuggest.core.evaluation.protocols.leave_one_out import LeaveOneOut
from propsuggest.core.evaluation.protocols.reconstruction import Reconstruction

PROTOCOLS: dict[str, type[Protocol]] = {
    protocol.name: protocol for protocol in (History, Reconstruction, LeaveOneOut, Later)
}


def protocol_named(name: str) -> type[Protocol]:
    if name not in PROTOCOLS:
        raise UsageError(f"There is no protocol {name!r}. Choose from: {', '.join(PROTOCOLS)}.")
    return PROTOCOLS[name]
