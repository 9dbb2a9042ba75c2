"""Project and model files: a zip of JSON and arrays, which holds data only."""
