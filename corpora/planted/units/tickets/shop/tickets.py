from collections.abc import Awaitable, Callable


class BoxOffice:
    def __init__(self, seats: int, charge: Callable[[str, int], Awaitable[None]]) -> None:
        self._remaining = seats
        self._charge = charge

    def remaining(self) -> int:
        return self._remaining

    async def buy(self, customer: str, seats: int) -> bool:
        if seats < 1:
            raise ValueError("buy at least one seat")
        if seats > self._remaining:
            return False
        self._remaining -= seats
        try:
            await self._charge(customer, seats)
        except BaseException:
            self._remaining += seats
            raise
        return True
