"""Sets a plan's searches going."""

from beamcli.engines.model import Model
from beamcli.search.driver import Job
from beamcli.search.events import Labels
from beamcli.search.loop import Search
from beamcli.summary.plan import Plan


def start_jobs(plan: Plan, model: Model, *, traced: bool = False) -> list[Job]:
    """Encode each passage, and give it a search that is ready for the driver."""
    jobs = []
    for index, passage in enumerate(plan.passages):
        labels = Labels(plan.document.id, index, model.tokenizer.piece) if traced else None
        jobs.append(Job(model.encode(passage.source), Search(passage.settings, labels)))
    return jobs
