"""When the weekly question is asked, and of whom."""
