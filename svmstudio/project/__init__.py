"""The document, its edits, and the live results that follow it. No Qt."""
