"""The commands with which a person or an agent improves a skill."""
