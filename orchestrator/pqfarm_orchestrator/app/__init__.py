"""Puts the layers together, and gives the lower ones their listeners."""
