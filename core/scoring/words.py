"""Scores and capabilities as people read them. JSON has the exact values."""

from core.scoring.score import figure as figure
