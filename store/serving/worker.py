"""One worker process: it loads a plan, says that it is ready, and answers until it is told to go."""

import signal
import socket
import warnings
from contextlib import suppress
from multiprocessing.connection import Connection
from time import process_time

import msgspec
from threadpoolctl import threadpool_limits

from propsuggest.core.errors import Notice, PropsuggestError
from propsuggest.store.api import Store
from propsuggest.store.home import product_version
from propsuggest.store.serving.plan import ServingPlan
from propsuggest.store.serving.recommender import Recommender
from propsuggest.store.serving.routes import Application, Route
from propsuggest.store.serving.server import WorkerOrder, run
from propsuggest.store.serving.suggester import Suggester

_WARMING_SECONDS = 3
"""Of CPU: enough for several thousand terms, after which the rest are rare."""


def work(plan: ServingPlan, listener: socket.socket, supervisor: Connection) -> None:
    """Sends None when it is ready, or else the error."""
    # Ctrl+C reaches every process of the terminal, and the supervisor decides.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    warnings.simplefilter("ignore", Notice)
    with suppress(EOFError, ConnectionError):
        try:
            application = _load(plan)
        except (PropsuggestError, MemoryError) as error:
            supervisor.send(error)
            return
        supervisor.send(None)
        if supervisor.recv() is WorkerOrder.SERVE:
            run(application, listener, supervisor)


def _load(plan: ServingPlan) -> Application:
    store, options = Store(plan.snapshot), plan.options
    suggester = Suggester(store, plan)
    ranker = store.ranker(plan.ranker)
    recommender = Recommender(store, ranker, store.holding_back(options.hide, options.all))
    # One request is too little work to share, and the other cores have workers of their own.
    threadpool_limits(1)
    deadline = process_time() + _WARMING_SECONDS
    for properties, types in recommender.common_requests():
        recommender.recommend(properties, types)
        if process_time() > deadline:
            break
    health = {
        "status": "ok",
        "version": product_version(),
        "build": plan.build_id,
        "items": store.summary.items,
        "caveats": store.summary.caveats,
        "rankers": {target: [each.name for each in choices] for target, choices in plan.rankers.items()},
    }
    routes = {
        "/recommender": Route(("POST",), lambda body, _: recommender.answer(body)),
        "/suggest": Route(("POST",), suggester.answer, quick=False),
        "/health": Route(("GET", "HEAD"), lambda *_: msgspec.json.encode(health)),
    }
    return Application(routes, options.origins)
