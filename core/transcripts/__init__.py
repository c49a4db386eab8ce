"""Reading the transcripts and payloads of the harnesses. Every worker imports this."""
