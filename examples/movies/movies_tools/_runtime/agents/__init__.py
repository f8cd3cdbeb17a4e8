"""Vendors' SDKs and agent frameworks. None of them is imported until it is used."""
