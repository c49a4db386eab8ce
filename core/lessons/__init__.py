"""What a person keeps correcting. Every message gives this evidence at once."""
