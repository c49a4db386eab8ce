"""To go once its callers use `reconcile.apply`."""

from core.decisions.reconcile import apply as apply
