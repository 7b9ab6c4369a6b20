"""Expression values from each kind of file, turned the right way round."""
