"""What the harnesses' transcripts and payloads have in common. Every worker imports this."""
