import asyncio

from harness.workflows.turns import Turns


def test_the_most_urgent_goes_next_and_equals_keep_their_order():
    order = []

    async def wait(turns, name, urgency):
        async with turns.take(urgency):
            order.append(name)
            await asyncio.sleep(0)

    async def play():
        turns = Turns(1)
        await asyncio.gather(*map(wait, [turns] * 5, "abcde", [0, 0, 1, 0, 2]))

    asyncio.run(play())
    assert "".join(order) == "aecbd"
