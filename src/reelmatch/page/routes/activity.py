"""What the server is busy with."""

from fastapi import APIRouter, HTTPException

from reelmatch.page.desk import Desk, TheDesk
from reelmatch.page.wire import Answer, Record
from reelmatch.page.work import Job

router = APIRouter(prefix="/api")

PATIENCE_SECONDS = 0.3
"""A job that ends within this is answered at once. Longer waits would use up the browser's connections."""


@router.get("/activity")
async def activity(desk: TheDesk) -> Answer:
    return Answer({"revision": desk.revision, "jobs": [job.progress() for job in desk.jobs.running()]})


@router.get("/jobs/{job_id}")
def outcome(desk: TheDesk, job_id: str) -> Answer:
    job = _job(desk, job_id)
    job.finished.wait(PATIENCE_SECONDS)
    return Answer(job.record())


@router.delete("/jobs/{job_id}")
async def cancel(desk: TheDesk, job_id: str) -> Record:
    _job(desk, job_id).cancelled.set()
    return {}


def _job(desk: Desk, job_id: str) -> Job:
    if job := desk.jobs.by_id.get(job_id):
        return job
    raise HTTPException(404, "That work ended a while ago. Start it again.")
