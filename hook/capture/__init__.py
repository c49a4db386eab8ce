"""From a finished turn to the drafts that wait in the spool."""
