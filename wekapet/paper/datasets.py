"""The paper's 36 data sets, checked against its Table 1 and preprocessed as it describes."""

import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from wekapet.data.dataset import Dataset, Rows
from wekapet.errors import DataError, suggestion
from wekapet.jvm import schemes
from wekapet.jvm.fitted import JavaFilter
from wekapet.paper import published
from wekapet.readers import content, reading
from wekapet.readers.options import ReadOptions
from wekapet.readers.sources import Source
from wekapet.remarks import listening, note
from wekapet.study.planning.plan import prepared

LETTER = "letter-2000"

_RESAMPLE = "weka.filters.unsupervised.instance.Resample -S 1 -Z 10"
# The figures in which the right files differ from Table 1.
_IN_THE_FILES = {
    (LETTER, "rows"): 20_000,  # before sampling
    ("primary-tumor", "classes"): 22,  # one has no rows
}


def chosen_names(wanted: Sequence[str] = ()) -> list[str]:
    known = {name.casefold(): name for name in published.datasets().index}
    spellings = {**known, "letter": LETTER}
    for name in wanted:
        if name.casefold() not in spellings:
            hint = suggestion(name, known.values()) or f" They are {', '.join(known.values())}."
            raise DataError(f"The paper has no data set {name!r}.{hint}")
    return list(dict.fromkeys(spellings[name.casefold()] for name in wanted) or known.values())


def load(place: Path, wanted: Sequence[str] = (), preprocess: str = "paper") -> dict[str, Source]:
    """Read, check and preprocess the sets, from a folder or zip archive with them at any depth."""
    sources = {}
    for name in chosen_names(wanted):
        file_name = ("letter" if name == LETTER else name) + ".arff"
        path, raw = _find(place, file_name)
        table = reading.table_of(reading.parse(raw, path, ReadOptions()), path, ReadOptions())
        note(table.summary())
        data = table.dataset()
        _check_against_table_1(name, data, path)
        # The paper itself drops those columns, so that is no remark on the results.
        with listening(lambda remark: note(remark.text)):
            data = prepared(name, Source(data, name), preprocess)
        if name == LETTER:
            _, data = JavaFilter.fit(schemes.describe(_RESAMPLE, "weka.filters."), Rows(data))
        sources[name] = Source(data, file_name)
    return sources


def _find(place: Path, file_name: str) -> tuple[Path, bytes]:
    options = ReadOptions()
    if place.is_dir():
        for pattern in (file_name, f"{file_name}.gz", f"**/{file_name}"):
            for path in sorted(place.glob(pattern)):
                return path, content.read_bytes(path, options)
    else:
        try:
            with zipfile.ZipFile(place) as archive:
                for entry in archive.infolist():
                    if PurePosixPath(entry.filename).name == file_name:
                        options.enforce("decompressed", entry.file_size, place)
                        return place / file_name, archive.read(entry)
        except (OSError, zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise DataError(
                f"{place} is neither a folder nor a whole archive ({error}). Give --data a folder "
                "of ARFF files, or Weka's datasets-UCI.jar."
            ) from None
    raise DataError(f"{place} has no {file_name}. Add it, or choose other sets with --datasets.")


def _check_against_table_1(name: str, data: Dataset, path: Path) -> None:
    # Table 1's yes-or-no columns are left alone: they are wrong for anneal and breast-w.
    found = {
        "rows": len(data),
        "attributes": len(data.schema.columns) + 1,
        "classes": len(data.schema.classes),
    }
    printed = published.datasets().loc[name]
    for what, value in found.items():
        if value != (expected := _IN_THE_FILES.get((name, what), printed[what])):
            raise DataError(
                f"{path} is not the paper's {name}: it has {what} = {value} where Table 1 implies "
                f"{expected}. Use the file from Weka's datasets-UCI.jar."
            )
