import re

from tests.support import cli

TABLE = """day,k,size,colour,note
2024-03-05,1,1.5,red,a b c
2023-01-31,1,,red,a
2024-03-05,2,4.5,blue,
2024-03-05,?,3,red,a b
"""


def lines(done):
    assert done.exit_code == 0, done.stderr
    return [re.split(r"  +", line) for line in done.stdout.splitlines()]


def test_each_kind_of_column_and_the_classes(tmp_path):
    (tmp_path / "t.csv").write_text(TABLE)
    shown = lines(cli("describe", tmp_path / "t.csv", "--target", "k", "--text", "note"))
    assert shown[5:10] == [
        ["day", "date", "0", "2", "2023-01-31 to 2024-03-05"],
        ["k", "class", "1 (25.0%)", "2", "1 (2), 2 (1)"],
        ["size", "numeric", "1 (25.0%)", "3", "1.5 to 4.5, mean 3"],
        ["colour", "nominal", "0", "2", "red (3), blue (1)"],
        ["note", "text", "1 (25.0%)", "3", "1 to 3 words, mean 2"],
    ]
    assert ["1", "2", "66.7%"] in shown and ["The class is missing in 1 row."] in shown


def test_a_table_whose_last_column_is_no_class_is_still_shown(tmp_path):
    rows = "".join(f"{'ab'[at % 2]},memo number {at}\n" for at in range(1100))
    (tmp_path / "t.csv").write_text("topic,memo\n" + rows)
    done = cli("describe", tmp_path / "t.csv", "synthetic:ring")
    assert ["topic", "nominal", "0", "2", "a (550), b (550)"] in lines(done)
    assert "--target 'topic'" in done.stderr and done.stdout.count("Classes") == 1
