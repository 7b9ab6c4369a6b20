"""The tree engine behind every forest and boosting. `ensembles.fit_ensemble` is the way in.

    ensembles    samples rows, grows trees one after another, sums what they say
    growth       grows one tree, and predicts with it
    splitting    decides how a node is split
    draws        which columns a node may try
    presorted    scores cuts of large nodes along columns that were sorted once
    cuts         scores cuts of 16 columns at once, one per vector lane
    inputs       the inputs in the form that the kernels read; `encoding` and `shuffling` make it
    sorting, randomness    what the rest is written in, with `lanes` and `compiling` one folder up

Each module uses only those listed after it. Importing any of them imports numba.
"""
