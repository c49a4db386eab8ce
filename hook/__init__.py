"""Capturing an agent's turn without making the agent wait."""
