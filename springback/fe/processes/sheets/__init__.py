"""The processes that bend a flat blank."""
