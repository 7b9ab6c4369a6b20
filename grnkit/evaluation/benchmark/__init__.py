"""What a benchmark keeps: its table of runs, its folder, and the code that each run came from."""
