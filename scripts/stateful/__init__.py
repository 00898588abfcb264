"""Writes the manifests and the corner cases of LMS and XMSS: python -m scripts.stateful"""
