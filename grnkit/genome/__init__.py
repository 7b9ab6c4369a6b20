"""Make a prior from a genome: its genes, their promoters, peaks and motifs."""
