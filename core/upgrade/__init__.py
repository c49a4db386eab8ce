"""Repairs of what earlier releases left on a machine."""
