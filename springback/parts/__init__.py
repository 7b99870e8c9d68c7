"""A drawing's points, the bender's program, and its deviation. See docs/parts.md."""
