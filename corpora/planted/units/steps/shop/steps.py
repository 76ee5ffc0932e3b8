from collections.abc import Mapping, Sequence


def order_steps(plan: Mapping[str, Sequence[str]]) -> list[str]:
    """The order in which to run the steps."""
    waiting = {step: set(needs) for step, needs in plan.items()}
    for needs in waiting.values():
        for need in sorted(needs - waiting.keys()):
            raise KeyError(need)
    order: list[str] = []
    while waiting:
        ready = sorted(step for step, needs in waiting.items() if needs.issubset(order))
        if not ready:
            raise ValueError("the steps need each other in a circle")
        order.append(ready[0])
        del waiting[ready[0]]
    return order
