"""The ways in which another program fails."""

from enum import StrEnum

from dxp_engine.errors import DraughtsError, MoveError, ProtocolError


class Fault(StrEnum):
    CRASH = "crash"
    HANG = "hang"
    FLOOD = "flood"
    ILLEGAL_MOVE = "illegal-move"
    PROTOCOL = "protocol"
    TIME = "time"


class PlayerError(ProtocolError):
    """Another program has failed, in a way that a referee records."""

    def __init__(self, message: str, fault: Fault = Fault.PROTOCOL) -> None:
        super().__init__(message)
        self.fault = fault


def fault_of(error: DraughtsError) -> Fault:
    if isinstance(error, PlayerError):
        return error.fault
    return Fault.ILLEGAL_MOVE if isinstance(error, MoveError) else Fault.PROTOCOL
