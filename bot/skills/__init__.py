"""/rank, /explain, /diff and /reconcile: their buttons, handlers and screens."""
