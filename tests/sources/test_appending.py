"""Appended baskets stay apart from those that the table has, unless the source names them."""

import pytest

import sqlmine

NUMBERED = {
    "lines": ("tea,jam\ntea\n", {}),
    "named as lines": ("tea,jam\ntea\n", {"layout": "lines"}),
    "wide": ("a,b\ntea,jam\ntea,\n", {"layout": "wide"}),
    "cells": ('items\n"tea,jam"\ntea\n', {"item": "items", "split": ","}),
    "onehot": ("tea,jam\n1,1\n1,0\n", {"layout": "onehot"}),
}


def baskets_of(db):
    baskets = {}
    for row in db.sql("SELECT * FROM bought"):
        basket, item = row.values()
        baskets.setdefault(basket, set()).add(item)
    return sorted(map(sorted, baskets.values()))


@pytest.mark.parametrize("layout", NUMBERED)
def test_numbers_go_on_from_the_largest(layout, anywhere, file):
    content, options = NUMBERED[layout]
    for _ in range(2):
        anywhere.load(file(content), table="bought", append=True, **options)
    assert baskets_of(anywhere) == [["jam", "tea"]] * 2 + [["tea"]] * 2


@pytest.mark.parametrize("database", ["shop.duckdb", "sqlite:///shop.db"])
def test_a_list_of_baskets_follows_ids_of_text(database, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shop.db").touch()
    with sqlmine.connect(database) as db:
        db.load({"Basket": ["9", "10", "A"], "item": ["a", "b", "c"]}, table="bought")
        db.load([["tea"]] * 11, table="bought", append=True)
        assert baskets_of(db) == [["a"], ["b"], ["c"]] + [["tea"]] * 11


def test_baskets_that_the_source_names_keep_their_names(db, file):
    for item in ("tea", "jam"):
        db.load(file(f"basket,item\n1,{item}\n"), table="bought", append=True)
    assert baskets_of(db) == [["jam", "tea"]]
