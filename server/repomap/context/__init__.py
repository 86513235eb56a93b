"""Orientation for people and agents: the map, the outline, context slices and explanations."""
