"""Running, superseding and cancelling background work. No Qt."""
