import asyncio
from functools import partial
from pathlib import Path

import pytest
from app_rankers import chatter, refuse, vanish, wait_for_go

from propsuggest.core.errors import InputError, PropsuggestError
from propsuggest.core.progress import Update
from propsuggest.store.jobs.runner import run_job


async def test_a_job_reports_warns_and_returns_whatever_it_prints():
    heard = []
    numbers = list(range(100_000))
    result = await run_job(partial(chatter, numbers, scale=2), progress=heard.append, notice=heard.append)
    assert result.tolist() == [2 * n for n in numbers]
    assert heard == [Update("Adding", 1, 2), "Mind this."]


async def test_errors_and_sudden_ends_come_back_as_errors():
    with pytest.raises(InputError, match="Line 3"):
        await run_job(refuse)
    with pytest.raises(PropsuggestError, match="ended early, with status 9"):
        await run_job(vanish)


async def test_a_cancelled_job_cleans_up_before_the_cancel_returns():
    started = asyncio.Event()
    job = asyncio.create_task(run_job(wait_for_go, progress=lambda _: started.set()))
    await started.wait()
    job.cancel()
    with pytest.raises(asyncio.CancelledError):
        await job
    assert Path("cleaned up").exists()
