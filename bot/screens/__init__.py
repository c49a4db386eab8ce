"""What all screens are made of. A screen is a pure function of what the core returns."""
