"""Dart, with Flutter."""
