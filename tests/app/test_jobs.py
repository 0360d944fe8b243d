import asyncio
from pathlib import Path

import pytest

from propsuggest.core.errors import InputError, PropsuggestError
from propsuggest.core.progress import Update
from propsuggest.store.jobs import run_job


async def test_a_job_reports_warns_and_returns_whatever_it_prints():
    heard = []
    numbers = list(range(100_000))
    result = await run_job(
        "app_rankers:chatter", numbers, scale=2, progress=heard.append, notice=heard.append
    )
    assert result.tolist() == [2 * n for n in numbers]
    assert heard == [Update("Adding", 1, 2), "Mind this."]


async def test_errors_and_sudden_ends_come_back_as_errors():
    with pytest.raises(InputError, match="Line 3"):
        await run_job("app_rankers:refuse")
    with pytest.raises(PropsuggestError, match="ended early, with status 9"):
        await run_job("app_rankers:vanish")


async def test_a_cancelled_job_cleans_up_before_the_cancel_returns():
    started = asyncio.Event()
    job = asyncio.create_task(run_job("app_rankers:wait_for_go", progress=lambda _: started.set()))
    await started.wait()
    job.cancel()
    with pytest.raises(asyncio.CancelledError):
        await job
    assert Path("cleaned up").exists()
