from collections.abc import Mapping


class OutOfStock(Exception):
    """There is too little of a product."""


class Stock:
    def __init__(self) -> None:
        self._available: dict[str, int] = {}
        self._orders: dict[str, dict[str, int]] = {}

    def receive(self, product: str, quantity: int) -> None:
        if quantity < 1:
            raise ValueError("a quantity must be at least 1")
        self._available[product] = self.available(product) + quantity

    def available(self, product: str) -> int:
        return self._available.get(product, 0)

    def reserve(self, order: str, quantities: Mapping[str, int]) -> None:
        if order in self._orders:
            raise ValueError(f"{order} already has a reservation")
        if any(quantity < 1 for quantity in quantities.values()):
            raise ValueError("a quantity must be at least 1")
        for product, quantity in quantities.items():
            if quantity > self.available(product):
                raise OutOfStock(product)
        for product, quantity in quantities.items():
            self._available[product] -= quantity
        self._orders[order] = dict(quantities)

    def cancel(self, order: str) -> None:
        for product, quantity in self._orders.pop(order).items():
            self._available[product] += quantity
