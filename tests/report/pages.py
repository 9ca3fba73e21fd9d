"""Reads a page's file, without a browser."""

import base64
import html
import json
import re

import numpy as np


class Page:
    def __init__(self, path):
        source = path.read_text(encoding="utf-8").partition("</main>")[0]
        header, *sections = source.partition("<body>")[2].split("<section")
        self.header = text_of(header)
        self.facts = dict(re.findall("<dt>(.*?)</dt><dd>(.*?)</dd>", header))
        self.sections = {every("h2", each)[0]: Part(each) for each in sections}
        self.titles = list(self.sections)

    def __getitem__(self, title):
        return self.sections[title]


class Part:
    """A section, or a card in one."""

    def __init__(self, source):
        self.source = source
        self.caption = every("p", source)[0]
        self.sentences = every("li", source)

    @property
    def cards(self):
        return {every("h3", each)[0]: Part(each) for each in self.source.split("<article")[1:]}

    @property
    def bars(self):
        """For each name, the amounts that set its bars' lengths."""
        return {
            every("dt", row)[0]: [float(n) for n in re.findall("--amount: (.*?);", row)]
            for row in self.source.split("<div>")[1:]
        }

    @property
    def figures(self):
        """The text beside each bar."""
        return every("dd", self.source)

    @property
    def grid(self):
        return [every("t[hd]", row) for row in self.source.split("<tr>")[1:]]

    @property
    def data(self):
        [text] = re.findall('<script type="application/json">(.*?)</script>', self.source)
        return json.loads(text, object_hook=_unpacked)

    @property
    def traces(self):
        return self.data["data"]

    @property
    def table(self):
        return {each["title"]: [each["texts"][n] for n in each["rows"]] for each in self.data}


def every(tag, source):
    return [*map(text_of, re.findall(rf"(?s)<{tag}(?: [^>]*)?>(.*?)</{tag}>", source))]


def text_of(source):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", source)).split())


def _unpacked(value):
    if "bdata" not in value:
        return value
    return np.frombuffer(base64.b64decode(value["bdata"]), value["dtype"])
