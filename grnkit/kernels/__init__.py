"""Vector primitives and compiled kernels. Nothing else touches the internals of numba or LLVM."""
