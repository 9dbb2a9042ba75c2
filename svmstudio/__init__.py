"""SVM Studio: draw or open points, and watch support vector machines follow."""

__version__ = "0.1.0"
