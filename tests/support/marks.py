"""A test runs on SQLite unless it says otherwise."""

import pytest

on_both = pytest.mark.parametrize("database", ["sqlite", "postgres"], indirect=True)
on_postgres = pytest.mark.parametrize("database", ["postgres"], indirect=True)
