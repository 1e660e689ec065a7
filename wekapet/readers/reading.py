"""Reads any data file: chooses its reader, and makes a table of the wanted columns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from wekapet.data.dataset import Dataset, Schema
from wekapet.errors import DataError, blaming, counted
from wekapet.files import StrPath
from wekapet.readers import arff, columnar, content, labels, openml_data
from wekapet.readers.data_file import DataFile, advice_on_class
from wekapet.readers.options import ReadOptions, find_columns
from wekapet.readers.other_formats import refuse_markup, refuse_other_formats
from wekapet.readers.spreadsheets.column_types import ColumnTypes, TooManyClassesError
from wekapet.readers.spreadsheets.delimited import read_delimited
from wekapet.readers.spreadsheets.grid import Grid
from wekapet.readers.spreadsheets.row_names import with_row_names_set_aside
from wekapet.readers.spreadsheets.xlsx import read_xlsx
from wekapet.readers.totals import without_totals
from wekapet.readers.typed_table import TypedTable
from wekapet.readers.units import in_trained_units
from wekapet.readers.wanted_columns import Wanted, columns_of_model, columns_to_learn_from
from wekapet.readers.weka_formats import read_weka_format


def read_data(
    path: StrPath,
    *,
    target: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header_row: int | None = None,
    date_order: str | None = None,
    sheet: str | None = None,
    nominal: Sequence[str] = (),
    numeric: Sequence[str] = (),
    text: Sequence[str] = (),
    unify: Sequence[str] = (),
    ignore: Sequence[str] = (),
    missing: Sequence[str] = (),
    totals: str | None = None,
    percent_scale: int | None = None,
    limits: Mapping[str, int] | None = None,
    model: Any = None,
    return_weights: bool = False,
) -> tuple[Any, ...]:
    """Read a table from ARFF, CSV, TSV, xlsx, Parquet or Arrow, gzipped or not.

    Weka's other formats are read too: XRFF, JSON, C4.5 and LibSVM.

    A file that could mean two things is refused, with the name of the option that settles it. A
    model that is fitted on the result remembers how the file was read: its missing words, decimal
    mark, date order, units and spellings.

    Parameters
    ----------
    path : str or path-like
        The file, a folder of Parquet files, ``"-"`` for standard input, or ``"openml:ID"``.
    target : str, optional
        The class column, in any letter case. By default it is the one that the file marks, or
        else the last.
    separator : str, optional
        One character, or ``"tab"``. By default, whichever gives the most regular rows.
    decimal : {".", ","}, optional
        The decimal mark. By default, the one that the numbers show.
    encoding : str, optional
        Any that Python knows. UTF-8, UTF-16 and UTF-32 are recognised without it.
    header_row : int, optional
        The header's line, from 1, or 0 if there is none. By default, the first below any titles.
    date_order : {"dmy", "mdy"}, optional
        Whether 5/3/2024 has the day or the month first. By default, as the other dates show.
    sheet : str, optional
        The worksheet of an xlsx file. It is needed if several visible ones hold tables.
    nominal : sequence of str, default=()
        Columns to read as labels, just as they are typed.
        ``"NAME={b,a}"`` also declares the order of the labels, which is otherwise sorted.
    numeric : sequence of str, default=()
        Columns to read as numbers, even if they look like identifiers or codes.
    text : sequence of str, default=()
        Columns to read as free text, like ARFF's string attributes. Schemes such as
        StringToWordVector need them, and other models take each text as a label.
    unify : sequence of str, default=()
        Columns in which labels are one if they differ only in case or by a last full stop, even
        short codes such as ``AA`` and ``Aa``.
    ignore : sequence of str, default=()
        Columns to leave out.
    missing : sequence of str, default=()
        Words or numbers that mean a missing value, beside an empty cell and ``?``.
    totals : {"drop", "keep"}, optional
        What to do with a first or last row that looks like totals. By default it is left out if
        its numbers prove that, and is an error if they leave doubt.
    percent_scale : {1, 100}, optional
        With ``model``, the plain number that stands for 100%, where only one of this file and
        the training file has % signs in a column.
    limits : dict of str to int, optional
        New values for any of ``size``, ``decompressed``, ``columns``, ``cells``, ``field`` and
        ``classes``.
    model : fitted wekapet estimator, optional
        Read the file as this model's columns, the way its training file was read, with a row for
        every row of the file. The file may lack the class and have further columns.
    return_weights : bool, default=False
        Whether to return the row weights too. If an ARFF file has any and this is False, that is
        an error.

    Returns
    -------
    X : DataFrame of shape (n_rows, n_columns)
        Numbers are floats, dates are datetimes in UTC, and nominal columns are categoricals in
        their declared order. Free text is strings, and a sparse file is made dense. ``X.attrs``
        notes both, so that Weka gets the table as the file has it.
    y : Series of shape (n_rows,) or None
        The class. None only if ``model`` is given and the file lacks it.
    weights : ndarray of shape (n_rows,)
        Only if ``return_weights`` is True.

    Raises
    ------
    DataError
        If the file is damaged, ambiguous or over a limit.

    See Also
    --------
    write_data : Writes ARFF or CSV.

    Examples
    --------
    >>> import pathlib, tempfile, wekapet
    >>> path = pathlib.Path(tempfile.mkdtemp(), "plants.csv")
    >>> _ = path.write_text("kind;height\\nherb;0,4\\ntree;31,5\\ntree;-999\\n")
    >>> X, y = wekapet.read_data(path, target="kind", missing=["-999"])
    >>> X["height"].tolist(), y.tolist()
    ([0.4, 31.5, nan], ['herb', 'tree', 'tree'])
    """
    options = ReadOptions.among(locals())
    table = read_table(path, options, None if model is None else schema_of(model))
    X, y, schema = table.X, table.y, table.as_read.schema
    if model is None:
        table.check_row_numbers()
        table.warn_of_identifiers()
        table.warn_of_free_text(len(schema.classes))
    if return_weights:
        return X, y, table.weights
    if table.as_read.is_weighted:
        raise DataError(f"{table.path} has row weights. Pass return_weights=True to get them.")
    return X, y


def schema_of(model: Any) -> Schema:
    first = model[0] if hasattr(model, "steps") else model
    if not isinstance(getattr(first, "schema_", None), Schema):
        raise DataError(f"model must be a fitted wekapet estimator; got {model!r}.")
    schema: Schema = first.schema_
    return schema


def read_table(path: StrPath, options: ReadOptions, schema: Schema | None = None) -> DataFile:
    """Reads a data file; given a fitted model's schema, reads it as that model's columns."""
    source = read_cells(Path(path), options, schema.names if schema else ())
    name = content.shown(Path(path))
    source, totals = without_totals(source, name, options.totals)
    if isinstance(source, Grid) and schema is None:
        source = with_row_names_set_aside(source, options)
    return replace(table_of(source, name, options, schema), totals=totals)


def read_cells(
    path: Path, options: ReadOptions, model_columns: Sequence[str] = ()
) -> Grid | TypedTable:
    if openml_data.is_place(path):
        return openml_data.read_openml(str(path), options, is_for_model=bool(model_columns))
    if path != content.STDIN and path.is_dir():
        return columnar.read_parquet_folder(path, options, is_for_model=bool(model_columns))
    return parse(content.read_bytes(path, options), content.shown(path), options, model_columns)


def parse(
    raw: bytes, path: Path, options: ReadOptions, model_columns: Sequence[str] = ()
) -> Grid | TypedTable:
    """Parses a file's bytes. Given a model's columns, finds their header and keeps empty rows."""
    refuse_other_formats(raw, path)
    suffix = content.suffix_of(path)
    if columnar.is_columnar(raw):
        return columnar.read_columnar(raw, path, options)
    if raw.startswith(b"PK\x03\x04") or suffix in (".xlsx", ".xlsm"):
        return read_xlsx(raw, path, options, model_columns)
    text = content.to_utf8(raw, path, options)
    if suffix == ".arff" or arff.looks_like_arff(text):
        return arff.read_arff(text, path, options)
    if (table := read_weka_format(text, path, options, model_columns)) is not None:
        return table
    refuse_markup(text, path)
    return read_delimited(text, path, options, model_columns)


def table_of(
    source: Grid | TypedTable, path: Path, options: ReadOptions, schema: Schema | None = None
) -> DataFile:
    _require_rows(source, path)
    target: str | None
    if schema is None:
        wanted, target = columns_to_learn_from(source, path, options)
    else:
        wanted, target = columns_of_model(source.names, path, options, schema)
    read = _reader_of_columns(source, wanted, target, path, options, schema)
    data = read([name for name in wanted if name != target])
    if target is not None:
        is_default = schema is None and options.target is None
        classes = _read_class(read, target, data, is_default, path, options)
        data = _with_class(data, classes, list(wanted).index(target))
    if schema is None:
        with blaming(path):
            data = labels.in_orders(data, source, options, path)
    else:
        named = zip(data.schema.columns, schema.names, strict=True)
        data = data.declared_as(c if c.name == name else replace(c, name=name) for c, name in named)
    data = replace(data, most_dense_cells=options.limit("cells"))
    return DataFile(path, source, data, options, schema)


def _reader_of_columns(
    source: Grid | TypedTable,
    wanted: Wanted,
    target: str | None,
    path: Path,
    options: ReadOptions,
    schema: Schema | None,
) -> Callable[[list[str]], Dataset]:
    """Gives the function that reads any of the wanted columns into a table without a class."""
    unified = find_columns(options.unify, source.names, path)
    if isinstance(source, Grid):
        read = ColumnTypes(source, wanted, target, options).dataset
    else:
        for column in source.data.schema.columns:
            options.enforce("field", max(map(len, (column.name, *column.values))), path)
        read = blaming(path)(partial(source.dataset, wanted=wanted, options=options))
    is_wekas = isinstance(source, TypedTable) and source.is_wekas
    inferred = set() if is_wekas else {name for name, form in wanted.items() if form is None}

    def read_columns(names: list[str]) -> Dataset:
        data = labels.with_one_spelling(read(names), wanted, inferred, unified, path)
        if schema is not None:
            return in_trained_units(data, wanted, options.percent_scale, path)
        exact = find_columns(options.nominal, source.names, path)
        spellings = dict.fromkeys(exact, "exact") | dict.fromkeys(unified, "unified")
        return labels.with_spelling_noted(data, spellings)

    return read_columns


def _require_rows(source: Grid | TypedTable, path: Path) -> None:
    if isinstance(source, TypedTable) and not len(source.data):
        what = counted(len(source.names), "attribute")
        raise DataError(f"{path} has {what} and no rows. Check that the file is whole.")
    if isinstance(source, Grid) and not (source.columns and len(source.columns[0])):
        raise DataError(f"{path}: there is a header, but no rows. Check that the file is whole.")


def _read_class(
    read: Callable[[list[str]], Dataset],
    target: str,
    others: Dataset,
    is_default: bool,
    path: Path,
    options: ReadOptions,
) -> Dataset:
    try:
        classes = read([target])
        count = len(classes.schema.columns[0].values)
    except TooManyClassesError as error:
        count = error.count
    if is_default and count > max(options.limit("classes"), len(others) / 2):
        raise DataError(
            f"{path}: the last column, {target!r}, is free text or an identifier, and so is no "
            f"class. {advice_on_class(others.schema)}"
        )
    options.enforce("classes", count, f"{path}, class {target!r}")
    return classes


def _with_class(data: Dataset, classes: Dataset, position: int) -> Dataset:
    (column,) = classes.schema.columns
    column = replace(column, kind="nominal") if column.kind == "text" else column
    schema = Schema(data.schema.columns, column, position)
    return replace(data, schema=schema, labels=classes.values[:, 0])
