"""Time and memory of read_data until it refuses a file that is over a default limit.

Exits with 1 if one takes over 10 s or 1 GB. The files need 1.1 GB of free disk at a time.
"""

import gzip
import json
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet
from measuring import in_fresh_process, peak_megabytes

from wekapet import DataError, read_data

Maker = Callable[[Path], None]


def repeated(start: bytes, part: bytes, times: int, end: bytes = b"") -> Maker:
    def make(path: Path) -> None:
        pack = gzip.compress if path.suffix == ".gz" else bytes
        per_block = min(times, 1 + 4_000_000 // len(part))
        block = pack(part * per_block)
        with path.open("wb") as file:
            file.write(pack(start))
            for _ in range(-(-times // per_block)):
                file.write(block)
            file.write(pack(end))

    return make


def arff_header(width: int) -> bytes:
    attributes = "".join(f"@attribute x{at} numeric\n" for at in range(width))
    return f"@relation r\n{attributes}@attribute c {{p,q}}\n@data\n".encode()


def huge(path: Path) -> None:
    with path.open("wb") as file:
        file.truncate(2_100_000_000)


def many_classes(path: Path) -> None:
    path.write_text("x,c\n" + "".join(f"1,note {at}\n" for at in range(3_000_000)))


def far_cells(path: Path) -> None:
    openpyxl.Workbook().save(empty := path.with_suffix(".zip"))
    rows = "".join(f'<row r="{row}"><c r="XFD{row}"><v>1</v></c></row>' for row in range(1, 40_000))
    with zipfile.ZipFile(empty) as source, zipfile.ZipFile(path, "w") as archive:
        for name in source.namelist():
            text = source.read(name).decode()
            for tag in ("<sheetData></sheetData>", "<sheetData/>", "<sheetData />"):
                text = text.replace(tag, f"<sheetData>{rows}</sheetData>")
            archive.writestr(name, text)


def zeros(path: Path) -> None:
    table = pa.table(dict.fromkeys(map(str, range(60)), np.zeros(1_000_000, np.int8)))
    if path.suffix == ".parquet":
        writer = pyarrow.parquet.ParquetWriter(path, table.schema)
    else:
        options = pa.ipc.IpcWriteOptions(compression="zstd")
        writer = pa.ipc.new_file(path, table.schema, options=options)
    with writer:
        for _ in range(9):
            writer.write_table(table)


SPARSE_ROW = ("{" + ",".join(f"{at * 500} 1" for at in range(40)) + "}\n").encode()
DENSE_ROW = b"0," * 99 + b"p\n"
CASES: list[tuple[str, str, str, Maker]] = [
    ("size", "2.1 GB", "t.csv", huge),
    (
        "decompressed",
        "gzip of 1.2 GB",
        "t.csv.gz",
        repeated(b"x,c\n", b"x" * 998 + b",\n", 1_200_000),
    ),
    ("columns", "CSV, 15 million", "t.csv", repeated(b"", b"x,", 15_000_000)),
    ("columns", "gzip, 400 million", "t.csv.gz", repeated(b"", b"x,", 400_000_000)),
    ("columns", "ARFF, 1 million", "t.arff", repeated(arff_header(1_000_000), b"{}\n", 1)),
    ("cells", "CSV of 1.1 GB", "t.csv", repeated(b"x," * 99 + b"c\n", DENSE_ROW, 5_400_000)),
    ("cells", "ARFF of 1.1 GB", "t.arff", repeated(arff_header(99), DENSE_ROW, 5_400_000)),
    (
        "cells",
        "sparse ARFF, 30,000 × 20,001",
        "t.arff",
        repeated(arff_header(20_000), SPARSE_ROW * 30_000, 1),
    ),
    ("cells", "xlsx, 40,000 × 16,384", "t.xlsx", far_cells),
    ("cells", "Parquet, 9 million × 60", "t.parquet", zeros),
    ("cells", "Feather, 9 million × 60", "t.feather", zeros),
    ("field", "CSV, 30 MB", "t.csv", repeated(b"x,c\n", b"x", 28_000_000, b",p\n")),
    ("field", "gzip, 900 MB", "t.csv.gz", repeated(b"x,c\n", b"x", 900_000_000, b",p\n")),
    ("classes", "CSV, 3 million", "t.csv", many_classes),
]


def measure(path: Path) -> None:
    start, message = time.perf_counter(), ""
    try:
        read_data(path)
    except DataError as error:
        message = str(error)
    print(json.dumps([message, time.perf_counter() - start, peak_megabytes()]))


def main() -> int:
    print("| Limit | File | Seconds | MB |\n|---|---|--:|--:|")
    failed = False
    for limit, what, name, make in CASES:
        with tempfile.TemporaryDirectory() as folder:
            make(Path(folder, name))
            message, seconds, megabytes = in_fresh_process(__file__, Path(folder, name))
        is_refused = f"--limit {limit}=N" in message
        failed |= not is_refused or seconds > 10 or megabytes > 1000
        remark = "" if is_refused else f" (not refused so: {message[:200]})"
        print(f"| `{limit}` | {what}{remark} | {seconds:.1f} | {megabytes:,.0f} |", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(measure(Path(sys.argv[1])) if sys.argv[1:] else main())
