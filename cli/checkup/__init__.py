"""The checks behind `outcome doctor`. They are here because they span core, hook and bot."""
