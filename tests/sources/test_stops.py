"""Where a file could mean two things, each command that is printed runs, and reads it that way."""

import json
import shlex
import sys

import pytest

import sqlmine
from sqlmine import Error
from sqlmine.cli import application

ITEMS = "itemsets data.csv --min-count 1 --max-length 1 --format json"
LOAD = "load data.csv --replace"
TEA_AND_JAM = (3, {"tea": 3, "jam": 2, "bun": 1})


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    """Run a command as a shell would. Its outcome is N and the items' counts, or the table."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SQLMINE_DB", raising=False)

    def outcome(command):
        program, *arguments = shlex.split(command)
        assert program == "sqlmine"
        monkeypatch.setattr(sys, "argv", [program, *arguments])
        capfd.readouterr()
        application(arguments[0])(arguments, standalone_mode=False)
        if arguments[0] == "load":
            with sqlmine.connect("sqlmine.duckdb") as db:
                table = db.sql("FROM data")
                return [tuple(table.columns), *(tuple(row.values()) for row in table)]
        rows = json.loads(capfd.readouterr().out)
        if arguments[0] != "itemsets":
            return rows
        return round(rows[0]["count"] / rows[0]["support"]), {
            row["items"][0]: row["count"] for row in rows
        }

    return outcome


@pytest.fixture
def offered(run):
    """The commands that a stop prints."""

    def commands(command):
        with pytest.raises(Error) as stop:
            run(f"sqlmine {command}")
        return [line.strip() for line in str(stop.value).splitlines() if line.startswith("  ")]

    return commands


def once(*items):
    return dict.fromkeys(items, 1)


def lines(*baskets):
    pairs = [(n, item) for n, basket in enumerate(baskets, 1) for item in basket.split(",")]
    return [("basket", "item"), *pairs]


# A file, a command, and for each choice in turn the options that it adds and what it then gives.
STOPS = {
    "wide, with a count": (
        "n,item1,item2/2,tea,jam/2,tea,bun/1,tea,",
        ITEMS,
        {"--layout wide --exclude-column n": (3, {"tea": 3} | once("jam", "bun"))},
    ),
    "wide, with a count that was not left out": (
        "n,item1,item2/2,tea,jam/1,tea,",
        f"{ITEMS} --layout wide",
        {
            "--exclude-column n": (2, {"tea": 2, "jam": 1}),
            "--item n --item item1 --item item2": (2, {"tea": 2} | once("jam", "1", "2")),
        },
    ),
    "R's row names": (
        ",items/1,tea,jam/2,tea,jam,bun/3,tea",
        ITEMS,
        {
            "--layout wide --exclude-column column1": TEA_AND_JAM,
            "--layout lines": (4, TEA_AND_JAM[1] | once("items", "1", "2", "3")),
        },
    ),
    "items that run over their column": (
        "id,items/1,tea,jam/2,tea,jam,bun/3,tea",
        f"{ITEMS} --basket id --item items",
        {
            "--layout wide --exclude-column id": TEA_AND_JAM,
            "--layout lines": (4, TEA_AND_JAM[1] | once("id", "items", "1", "2", "3")),
        },
    ),
    "an id on each line": (
        "T1,tea,jam/T2,tea,jam,bun/T3,tea",
        ITEMS,
        {
            "--no-header --layout wide --exclude-column column1": TEA_AND_JAM,
            "--layout lines": (3, TEA_AND_JAM[1] | once("T1", "T2", "T3")),
        },
    ),
    "a title above baskets": (
        "Sales/tea,jam/tea,jam,bun/tea",
        ITEMS,
        {
            "--layout lines --skip 1": TEA_AND_JAM,
            "--layout lines": (4, TEA_AND_JAM[1] | once("Sales")),
        },
    ),
    "a header above baskets": (
        "a,b,c/tea,jam/tea,jam,bun/tea",
        LOAD,
        {
            "--header-rows 1 --skip-footer 0": [
                ("a", "b", "c"),
                ("tea", "jam", None),
                ("tea", "jam", "bun"),
                ("tea", None, None),
            ],
            "--layout wide": lines("tea,jam", "tea,jam,bun", "tea"),
            "--layout lines": lines("a,b,c", "tea,jam", "tea,jam,bun", "tea"),
        },
    ),
    "padded baskets": ("jam,tea,/tea,jam,bun/tea,,", ITEMS, {"--layout lines": TEA_AND_JAM}),
    "padded baskets, of which the first has a rare item": (
        "salt,tea,/tea,jam,bun/jam,tea,",
        LOAD,
        {
            "--layout lines": lines("salt,tea", "tea,jam,bun", "jam,tea"),
            "--no-header": [
                ("column1", "column2", "column3"),
                ("salt", "tea", None),
                ("tea", "jam", "bun"),
                ("jam", "tea", None),
            ],
            "--header-rows 1": [
                ("salt", "tea", "column3"),
                ("tea", "jam", "bun"),
                ("jam", "tea", None),
            ],
        },
    ),
    "comments above baskets": (
        "# Our shop/# By day/tea,jam/tea,jam,bun/tea",
        f"{ITEMS} --layout lines",
        {
            "--skip 2": TEA_AND_JAM,
            "--skip 0": (5, TEA_AND_JAM[1] | once("# Our shop", "# By day")),
        },
    ),
    "an id, and items between spaces": (
        "12,jam tea/31,tea jam bun/42,tea",
        ITEMS,
        {"--no-header --item column2 --split space": TEA_AND_JAM},
    ),
    "baskets of one length": (
        "tea,jam/jam,bun/bun,tea",
        LOAD,
        {
            "--layout lines": lines("tea,jam", "jam,bun", "bun,tea"),
            "--no-header": [("column1", "column2"), ("tea", "jam"), ("jam", "bun"), ("bun", "tea")],
            "--header-rows 1": [("tea", "jam"), ("jam", "bun"), ("bun", "tea")],
        },
    ),
    "a basket in a cell": (
        'id,my items/1,"tea,jam"/2,"tea,jam,bun"/3,tea',
        ITEMS,
        {"--item 'my items'": TEA_AND_JAM},
    ),
    "two separators": (
        'items/"tea;nuts, salted"/tea',
        f"{ITEMS} --item items",
        {
            "--split ,": (2, once("tea;nuts", "salted", "tea")),
            "--split ';'": (2, {"tea": 2, "nuts, salted": 1}),
        },
    ),
    "spaces in a cell": (
        "items/tea jam/tea jam bun/tea",
        f"{ITEMS} --item items",
        {"--split space": TEA_AND_JAM},
    ),
    "no --basket": (
        "order,product/1,tea/1,jam/2,tea/2,jam/2,bun/3,tea",
        f"{ITEMS} --item product",
        {"--basket order --item product": TEA_AND_JAM},
    ),
    "words between spaces": (
        "tea jam/tea jam bun/tea",
        f"{ITEMS} --layout lines",
        {
            "--delimiter space": TEA_AND_JAM,
            "--delimiter ,": (3, once("tea jam", "tea jam bun", "tea")),
        },
    ),
    "columns of words between spaces": (
        "who what/ann tea/ann jam/bob tea",
        f"{ITEMS} --basket who --item what",
        {"--delimiter space": (2, {"tea": 2, "jam": 1})},
    ),
    "a row for each item": (
        "Date,Transaction,Item/2016-10-30,1,tea/2016-10-30,2,tea/2016-10-30,2,jam",
        ITEMS,
        {"--basket Transaction --item Item": (2, {"tea": 2, "jam": 1})},
    ),
    "members' visits": (
        "18,21-07-2015,tea/18,21-07-2015,jam/18,22-07-2015,tea/25,21-07-2015,tea",
        ITEMS,
        {
            "--no-header --basket column1 --basket column2 --item column3": (
                3,
                {"tea": 3, "jam": 1},
            ),
            "--no-header --basket column1 --item column3": (2, {"tea": 2, "jam": 1}),
        },
    ),
    "cases": (
        "class,sex,age,lived/1st,m,child,no/1st,f,child,yes",
        ITEMS,
        {
            "--layout attributes": (
                2,
                {"class=1st": 2, "age=child": 2} | once("sex=m", "sex=f", "lived=no", "lived=yes"),
            )
        },
    ),
    "a column for each item": (
        "no,tea,jam/7,2,1/8,3,0/9,0,4",
        ITEMS,
        {"--layout onehot --exclude-column no": (3, {"tea": 2, "jam": 2})},
    ),
    "a total among quantities": (
        "tea,jam,all/2,1,3/3,0,3/0,4,4",
        f"{ITEMS} --layout onehot",
        {
            "--exclude-column all": (3, {"tea": 2, "jam": 2}),
            "--feature tea --feature jam --feature all": (3, {"tea": 2, "jam": 2, "all": 3}),
        },
    ),
    "names among quantities": (
        "who,tea/ann,1/ann,0",
        f"{ITEMS} --layout=onehot",
        {
            "--exclude-column who": (2, once("tea")),
            "--layout attributes": (2, {"who=ann": 2} | once("tea=1", "tea=0")),
        },
    ),
    "a quote that starts a value": (
        'ok\t"fine" she said/ad\twin',
        f"{LOAD} --no-header",
        {"--quote none": [("column1", "column2"), ("ok", '"fine" she said'), ("ad", "win")]},
    ),
    "quotes that join rows": (
        'ok\t"see you/ad\twin/ok\tsoon"',
        f"{LOAD} --no-header",
        {
            "--quote none": [
                ("column1", "column2"),
                ("ok", '"see you'),
                ("ad", "win"),
                ("ok", 'soon"'),
            ],
            "--quote double": [("column1", "column2"), ("ok", "see you\nad\twin\nok\tsoon")],
        },
    ),
    "single quotes": (
        "'1','a'/'2','b'",
        f"{LOAD} --no-header",
        {
            "--quote single": [("column1", "column2"), (1, "a"), (2, "b")],
            "--quote double": [("column1", "column2"), ("'1'", "'a'"), ("'2'", "'b'")],
        },
    ),
    "totals in another language": (
        "чек,чай,хлеб/1,1,1/2,2,1/Сумма,3,2",
        LOAD,
        {
            "--skip-footer 1": [("чек", "чай", "хлеб"), (1, 1, 1), (2, 2, 1)],
            "--skip-footer 0": [("чек", "чай", "хлеб"), ("1", 1, 1), ("2", 2, 1), ("Сумма", 3, 2)],
        },
    ),
    "totals in any language": (
        "kuka,tee/a,1/b,1/c,1/Yhteensä,3",
        f"{ITEMS} --layout onehot --exclude-column kuka",
        {"--skip-footer 1": (3, {"tee": 3}), "--skip-footer 0": (4, {"tee": 4})},
    ),
    "totals under baskets": (
        "tea,jam/tea,jam,bun/tea/Total,6",
        ITEMS,
        {
            "--skip-footer 1": TEA_AND_JAM,
            "--skip-footer 0": (4, TEA_AND_JAM[1] | once("Total", "6")),
        },
    ),
    "a remark under wide baskets": (
        "id,a,b/1,tea,jam/2,tea,/Exported today",
        f"{ITEMS} --layout wide --basket id",
        {
            "--skip-footer 1": (2, {"tea": 2, "jam": 1}),
            "--skip-footer 0": (3, {"tea": 2, "jam": 1}),
        },
    ),
    "units": (
        "kind,length/,mm/a,1/b,2",
        LOAD,
        {
            "--header-rows 2": [("kind", "length"), ("a", 1), ("b", 2)],
            "--header-rows 1": [("kind", "length"), (None, "mm"), ("a", "1"), ("b", "2")],
        },
    ),
    "no header": (
        "5.1,a/4.9,b",
        LOAD,
        {
            "--no-header": [("column1", "column2"), (5.1, "a"), (4.9, "b")],
            "--header-rows 1": [("5.1", "a"), (4.9, "b")],
        },
    ),
    "items with their quantities": (
        "order,item1,qty1,item2,qty2,item3,n3/1,tea,2,jam,1,,/2,tea,1,bun,3,jam,1/3,tea,1,,,,",
        ITEMS,
        {
            "--layout wide --exclude-column order --exclude-column qty1 "
            "--exclude-column qty2 --exclude-column n3": TEA_AND_JAM
        },
    ),
    "sums with no label": (
        "id,tea,jam/1,1,0/2,1,1/3,0,0/,2,1",
        f"{ITEMS} --layout onehot",
        {
            "--skip-footer 1": (3, {"tea": 2, "jam": 1}),
            "--skip-footer 0": (4, {"tea": 3, "jam": 2}),
        },
    ),
    "sums under many rows that have no id": (
        "tea,jam/" + "1,0/0,1/" * 150 + "150,150",
        f"{ITEMS} --layout onehot",
        {
            "--skip-footer 1": (300, {"tea": 150, "jam": 150}),
            "--skip-footer 0": (301, {"tea": 151, "jam": 151}),
        },
    ),
    "averages": (
        "len,kind/6,a/8,b/7,Average",
        LOAD,
        {
            "--skip-footer 1": [("len", "kind"), (6, "a"), (8, "b")],
            "--skip-footer 0": [("len", "kind"), (6, "a"), (8, "b"), (7, "Average")],
        },
    ),
    "a total in words": (
        "tea,jam/tea,jam,bun/tea/Total: 3 baskets",
        ITEMS,
        {
            "--skip-footer 1": TEA_AND_JAM,
            "--skip-footer 0": (4, TEA_AND_JAM[1] | once("Total: 3 baskets")),
        },
    ),
    "an id and a colon": (
        "T1: tea, jam/T2: tea, jam, bun/T3: tea",
        f"{ITEMS} --layout lines",
        {
            "--no-header --delimiter : --item column2": TEA_AND_JAM,
            "--delimiter ,": (3, {"jam": 2} | once("bun", "T1: tea", "T2: tea", "T3: tea")),
        },
    ),
    "an item in every basket": (
        "id,tea,jam,bun/1,Y,Y,N/2,Y,Y,Y/3,t,?,f",
        ITEMS,
        {"--layout onehot --exclude-column id": TEA_AND_JAM},
    ),
    "ticks": (
        "id,tea,jam,bun/1,x,x,/2,X,x,x/3,x,,",
        ITEMS,
        {"--layout onehot --exclude-column id": TEA_AND_JAM},
    ),
    "plus signs": (
        "id,items/1,tea + jam/2,tea + jam + bun/3,tea",
        ITEMS,
        {"--item items --split +": TEA_AND_JAM},
    ),
    "line breaks, or commas": (
        'items/"tea/nuts, salted"/tea',
        f"{ITEMS} --item items",
        {
            "--split ,": (2, once("tea", "tea\nnuts", "salted")),
            "--split newline": (2, {"tea": 2, "nuts, salted": 1}),
        },
    ),
    "a fraction or thousands": (
        "basket;item;paid/1;tea;1,250/2;jam;3",
        f"{ITEMS} --where 'paid > 2'",
        {"--decimal .": (2, once("tea", "jam")), "--decimal ,": (1, once("jam"))},
    ),
}


@pytest.mark.parametrize("case", STOPS)
def test_each_offered_command_reads_the_file_its_way(case, file, run, offered):
    content, command, outcomes = STOPS[case]
    file(content.replace("/", "\n") + "\n")
    commands = offered(command)
    assert len(commands) == len(outcomes), commands
    for offer, (added, outcome) in zip(commands, outcomes.items(), strict=True):
        assert offer.endswith(added)
        assert run(offer) == outcome


def test_each_encoding_is_offered_with_what_it_reads(file, run, offered):
    file("basket,item\n1,чай\n".encode("cp1251"))
    read = {offer.split()[-1]: list(run(offer)[1]) for offer in offered(ITEMS)[:3]}
    assert read == {"cp1252": ["÷àé"], "cp1250": ["÷ŕé"], "cp1251": ["чай"]}
    with pytest.raises(Error, match=r'If that is "1,чай" .*\n.* --encoding cp1251'):
        run(f"sqlmine {ITEMS}")


def test_an_encoding_that_fails_further_on_is_not_offered(file, run, offered):
    file(("basket,item\n1,Käse\n" + "2,tea\n" * 9 + "3,9 €\n").encode("cp1252"))
    commands = offered(ITEMS)
    assert commands[0].endswith("cp1252")
    assert {run(command)[0] for command in commands} == {3}


def test_quantities_are_offered_as_items_even_if_always_bought(file, run, offered):
    file("id,tea,jam,bun,price\n1,2,1,0,2.5\n2,1,1,1,7.25\n3,1,-1,0,1.1\n4,1,0,0,1\n")
    *_, as_quantities = offered(offered(ITEMS)[0].removeprefix("sqlmine "))
    assert run(as_quantities) == (4, {"tea": 4, "jam": 2, "bun": 1})


def test_a_table_is_offered_its_layouts_too(run, offered):
    with sqlmine.connect("sqlmine.duckdb") as db:
        db.load({"order_id": [1, 1, 2], "product": ["tea", "jam", "tea"]}, table="sales")
    [command] = offered(ITEMS.replace("data.csv", "sales"))
    assert run(command) == (2, {"tea": 2, "jam": 1})


def test_two_items_are_wrong_usage_but_for_wide(cli, file, run):
    file("a,b\ntea,jam\ntea,\n")
    stopped = cli(*ITEMS.split(), "--item", "a", "--item", "b", status=2)
    assert run(stopped.stderr.splitlines()[-1]) == (2, {"tea": 2, "jam": 1})


def test_no_option_is_offered_for_a_taxonomy(file, run):
    file("basket,item\n1,7\n")
    file("7,hot\n8,hot\n", "groups.csv")
    with pytest.raises(Error, match=r"looks like data.*with `load`, and name that\.$"):
        run(f"sqlmine {ITEMS} --taxonomy groups.csv")


def test_the_program_prints_commands_that_a_shell_runs(cli, file):
    file("-n,item1,item2\n2,tea,jam\n1,tea,\n", "my $ales.csv")
    stopped = cli("itemsets", "--min-count", 2, "--format=csv", "--", "my $ales.csv", status=1)
    _, *arguments = shlex.split(stopped.stderr.splitlines()[-1])
    assert cli(*arguments).stdout.splitlines()[1:] == ['"[""tea""]",1,2,1.0']


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("bakery.csv", "--basket Transaction --item Item"),
        ("member_visits.csv", "--no-header --basket column1 --basket column2 --item column3"),
        ("titanic.csv", "--layout attributes"),
        ("online_retail.parquet", "--basket InvoiceNo --item StockCode"),
    ],
)
def test_public_data_is_offered_its_columns_first(name, options, data, offered):
    assert offered(f"rules {shlex.quote(str(data / 'baskets' / name))}")[0].endswith(options)
