"""Short English sentences, composed so that only their grammar can show what is wrong."""
