"""Released names, which now live in `core.reports.payoff`."""

from core.reports.payoff import Movement, Payoff, payoff

__all__ = ["Movement", "Payoff", "payoff"]
