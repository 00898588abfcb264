"""Boards: their health, their status, and what admins do with them."""
