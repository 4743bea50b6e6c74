import asyncio

from harness.execute.jobs import Jobs


class Recording(Jobs):
    def __init__(self):
        super().__init__(slots=1)
        self.order = ""

    async def _start(self, spec, work, fresh, near):
        self.order += spec
        await asyncio.sleep(0)


def test_the_highest_priority_goes_next_and_equals_keep_their_order():
    jobs, priorities = Recording(), {"a": 0, "b": 0, "c": 1, "d": 0, "e": 2}

    async def run():
        await asyncio.gather(*(jobs.run(name, None, priority=p) for name, p in priorities.items()))

    asyncio.run(run())
    assert jobs.order == "aecbd"


def test_cancelled_work_gives_up_its_place_and_its_slot():
    jobs = Recording()

    async def run():
        tasks = [asyncio.ensure_future(jobs.run(name, None)) for name in "abcd"]
        await asyncio.sleep(0)
        tasks[0].cancel()
        tasks[2].cancel()
        await asyncio.wait_for(asyncio.gather(*tasks, return_exceptions=True), 60)

    asyncio.run(run())
    assert jobs.order == "abd"
