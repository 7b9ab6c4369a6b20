"""MICRAT: `method` joins and directs genes, by the kernels in `mic` and `triangles`."""

from grnkit.plugins.methods.associate.method import Associate

__all__ = ["Associate"]
