"""What an outside classifier and critic say about a turn."""
