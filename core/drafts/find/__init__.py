"""Finding the messages in a reply, a file or the arguments of a tool."""
