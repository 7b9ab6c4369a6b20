"""What is computed from a finished result: activities, drivers, predictions, suggestions, comparisons."""
