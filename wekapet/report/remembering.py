"""A study folder's report.json, which holds the options that its reports were last given."""

import json
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from wekapet.data.frames import value_name
from wekapet.errors import StudyError, WekapetError, listing, warn
from wekapet.files import write_atomically
from wekapet.option_names import for_caller
from wekapet.options.studies import ReportOptions, ScoringOptions
from wekapet.remarks import note
from wekapet.report.view import views_of
from wekapet.sharing import without_folders
from wekapet.study.analysing.results import Results, results_of

FILE = "report.json"
FORMAT, FORMAT_VERSION = "wekapet-report-options", 1
_KEYS = {"format", "version", "options", "users_metrics"}


def with_folders_options(
    folder: Path, results: Results, given: Mapping[str, Any], is_quiet: bool = False
) -> tuple[Results, ReportOptions]:
    """Add what the folder remembers to the options given, by which the results are scored."""
    options, stored = ReportOptions(**given), stored_options(folder)
    kept = {name: value for name, value in stored.get("options", {}).items() if name not in given}
    if "metrics" not in given and (lost := stored.get("users_metrics")):
        again = for_caller(python="metrics=", command_line="--metric FILE.py:NAME")
        warn(f"A folder runs no code, so your {listing(lost)} is left out. Give it with {again}.")
    for name, value in list(kept.items()):
        try:
            wider = replace(options, **{name: value})
            scored = (
                results_of(results.table.rescored(wider))
                if name in ScoringOptions.names()
                else results
            )
            views_of(scored, wider)
        except (WekapetError, TypeError, ValueError) as error:
            warn(f"The {name} in {folder / FILE} no longer applies, and is dropped. {error}")
            del kept[name]
        else:
            results, options = scored, wider
    if kept and not is_quiet:
        words = (
            name if name == "costs" else f"{name} = {json.dumps(kept[name], ensure_ascii=False)}"
            for name in kept
        )
        forget = for_caller(python="", command_line=" 'wekapet report --defaults' forgets them.")
        note(f"The folder remembers these report options: {', '.join(words)}.{forget}")
    return results, options


def remember(folder: Path, options: ReportOptions) -> None:
    """Store the options that are not the defaults. Of a user's metric, only the name is kept."""
    metrics, usual = options.metrics, vars(ReportOptions())
    plain = vars(options) | {
        "metrics": tuple(one for one in metrics if isinstance(one, str)),
        "baseline": without_folders(options.baseline),
        "costs": None if options.costs is None else _plain_costs(options.costs),
        "positive": None if options.positive is None else value_name(options.positive),
    }
    stored = {
        "options": {name: value for name, value in plain.items() if value != usual[name]},
        "users_metrics": [one.name for one in metrics if not isinstance(one, str)],
    }
    if any(stored.values()) or (folder / FILE).exists():
        whole = {"format": FORMAT, "version": FORMAT_VERSION, **stored}
        text = json.dumps(whole, indent=1, ensure_ascii=False, default=float)
        write_atomically(folder / FILE, text + "\n")


def follow_renaming(folder: Path, old: str, new: str) -> dict[str, str]:
    """Give the option that keeps a renamed model as the baseline, if it is that."""
    baseline = stored_options(folder).get("options", {}).get("baseline")
    return {"baseline": new} if ReportOptions(baseline=baseline).has_baseline([old.strip()]) else {}


def _plain_costs(costs: Any) -> dict[str, Any]:
    table = pd.DataFrame.from_dict(dict(costs), "index") if isinstance(costs, Mapping) else costs
    return dict(table.rename(index=value_name, columns=value_name).to_dict("index"))


def stored_options(folder: Path) -> dict[str, Any]:
    """Read the file. One that holds anything else is the user's, and is refused."""
    if not os.path.lexists(path := folder / FILE):
        return {}
    try:
        stored = dict(json.loads(path.read_bytes()))
        if stored["format"] == FORMAT and (version := stored["version"]) != FORMAT_VERSION:
            raise StudyError(f"{path} is of version {version}, from a newer wekapet. Upgrade it.")
        if stored["format"] != FORMAT or stored.keys() - _KEYS:
            raise ValueError("it has other content")
        ReportOptions(**stored["options"])
    except (ValueError, TypeError, KeyError, RecursionError, OSError) as error:
        raise StudyError(
            f"{path} does not hold report options ({error!r}). Move it out of the folder."
        ) from None
    return stored
