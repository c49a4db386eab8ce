"""The commands that keep a machine and its ledger in order."""
