"""Decode video and sound."""
