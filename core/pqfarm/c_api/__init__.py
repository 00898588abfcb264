"""Recognises the functions of a KEM or a signature scheme in preprocessed C."""
