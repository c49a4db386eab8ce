"""The `outcome` command."""
