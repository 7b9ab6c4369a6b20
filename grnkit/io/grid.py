from grnkit.io.tables.grid import Grid as Grid
