"""Update rules: the families of functions from the inputs' levels to the next level."""
