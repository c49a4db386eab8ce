"""A project's signals and decisions as files in `memory/outcome/`, for git and for Brigade."""
