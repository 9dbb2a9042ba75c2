"""Feature selection: SVM-RFE on resamples, re-ranked by frequency, and a filter to compare with."""
