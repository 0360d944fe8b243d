"""Errors open a dialog, and the app lives on."""

from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from textual.actions import SkipAction
from textual.css.query import NoMatches
from textual.dom import DOMNode
from textual.message import Message
from textual.message_pump import MessagePump
from textual.worker import Worker

Node = TypeVar("Node", bound=DOMNode)
Arguments = ParamSpec("Arguments")


class Failed(Message):
    def __init__(self, error: Exception) -> None:
        super().__init__()
        self.error = error


@contextmanager
def reported(node: MessagePump) -> Iterator[None]:
    try:
        yield
    except SkipAction:
        raise
    except Exception as error:
        # A quick Escape can take a dialog's widgets away while it is still setting them up.
        if not (isinstance(error, NoMatches) and isinstance(node, DOMNode) and node._pruning):
            node.app.post_message(Failed(error))


class Guarded(MessagePump):
    """A screen or widget that outlives an error in one of its handlers."""

    async def _dispatch_message(self, message: Message) -> None:
        # Textual's own hook comes too late: by then it has stopped the widget's message loop.
        with reported(self):
            await super()._dispatch_message(message)


def task(
    method: Callable[Concatenate[Node, Arguments], Coroutine[Any, Any, None]],
) -> Callable[Concatenate[Node, Arguments], Worker[None]]:
    """Run an async method as a worker. A new call cancels the last one."""

    @wraps(method)
    def start(node: Node, /, *arguments: Arguments.args, **options: Arguments.kwargs) -> Worker[None]:
        async def work() -> None:
            with reported(node):
                await method(node, *arguments, **options)

        return node.run_worker(work, group=method.__name__, exclusive=True)

    return start
