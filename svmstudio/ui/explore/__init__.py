"""The Explore workspace: points on a canvas, and a model that follows them."""
