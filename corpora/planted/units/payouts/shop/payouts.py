from collections.abc import Sequence


def share_out(cents: int, stakes: Sequence[int]) -> list[int]:
    """Each partner's share, in cents."""
    whole = sum(stakes)
    if cents < 0 or whole == 0 or any(stake < 0 for stake in stakes):
        raise ValueError("the sum and the stakes must not be negative, and some stake must be positive")
    shares = [cents * stake // whole for stake in stakes]
    losses = [cents * stake % whole for stake in stakes]
    by_loss = sorted(range(len(stakes)), key=lambda index: -losses[index])
    for index in by_loss[: cents - sum(shares)]:
        shares[index] += 1
    return shares
