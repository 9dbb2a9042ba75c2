"""`svmstudio --self-test`, and the driver that it shares with the tests and benchmarks."""
