"""The list of protocols."""

from propsuggest.core.errors import UsageError
from propsuggest.core.evaluation.protocols.base import Protocol
from propsuggest.core.evaluation.protocols.history import History
from propsuggest.core.evaluation.protocols.later import Later
from propsuggest.core.evaluation.protocols.leave_one_out import LeaveOneOut
from propsuggest.core.evaluation.protocols.reconstruction import Reconstruction
from propsuggest.core.evaluation.protocols.statements import Qualifiers, References, Units, Values
from propsuggest.core.statements.questions import Target

PROTOCOLS: dict[str, type[Protocol]] = {
    protocol.name: protocol
    for protocol in (History, Reconstruction, LeaveOneOut, Later, Values, Units, Qualifiers, References)
}
"""Each target other than the property has one protocol, which bears its name."""


def protocol_named(name: str) -> type[Protocol]:
    if name not in PROTOCOLS:
        known = ", ".join(name for name, each in PROTOCOLS.items() if each.target is Target.PROPERTY)
        raise UsageError(f"There is no protocol {name!r}. Choose from: {known}.")
    return PROTOCOLS[name]


def protocol_for(target: str, protocol: str | None, later: object = None) -> str:
    """The name of the protocol that an evaluation's options ask for."""
    wanted = Target.named(target)
    if wanted is Target.PROPERTY:
        return protocol or ("later" if later else Reconstruction.name)
    if later or protocol not in (None, wanted):
        option = "--later" if later else "--protocol"
        raise UsageError(f"The target {wanted} has a protocol of its own. Leave out {option}.")
    return wanted.value
