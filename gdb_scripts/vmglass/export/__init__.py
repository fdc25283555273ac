"""Listings in other tools' formats. Nothing here needs GDB."""
