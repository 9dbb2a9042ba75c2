"""The Features workspace."""
