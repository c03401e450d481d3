"""Writing points as text."""

from typing import BinaryIO

from idbench.arrays import Floats


def write_csv(points: Floats, file: BinaryIO) -> None:
    """Write the points with no header, each value in the fewest digits that read back exactly."""
    import pyarrow
    import pyarrow.csv

    columns = [pyarrow.array(column) for column in points.T]
    table = pyarrow.table(columns, names=list(map(str, range(len(columns)))))
    pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(include_header=False))
