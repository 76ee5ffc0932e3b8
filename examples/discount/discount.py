"""Prices in cents."""

BULK_FROM = 10


def total(unit_price: int, quantity: int, *, member: bool = False) -> int:
    if quantity < 1:
        raise ValueError("An order needs at least one item")
    percent_off = 10 if quantity >= BULK_FROM else 0
    if member:
        percent_off += 5
    return unit_price * quantity * (100 - percent_off) // 100
