"""EBSCOhost's XML."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from recommender.formats import xmlfile
from recommender.formats.exporters import ebsco
from recommender.formats.records import Item
from recommender.formats.xmlfile import first, texts


def recognises(start: str) -> bool:
    return start.lstrip().startswith("<") and bool(re.search(r"<rec[\s>].*<artinfo>", start, re.S))


def read(text: str) -> Iterator[Item]:
    return xmlfile.rows(text, "rec", _fields)


def _fields(record: Element) -> dict[str, object]:
    date = record.find(".//pubinfo/dt")
    first_page = first(record, ".//artinfo/ppf")
    return {
        "entry type": first(record, ".//artinfo/doctype"),
        "title": first(record, ".//artinfo/tig/atl"),
        "abstract": first(record, ".//artinfo/ab"),
        "authors": texts(record, ".//artinfo/aug/au"),
        "year": "" if date is None else date.get("year", date.text),
        "venue": first(record, ".//jinfo/jtl", ".//bkinfo/btl"),
        "volume": first(record, ".//pubinfo/vid"),
        "issue": first(record, ".//pubinfo/iid"),
        "first page": first_page,
        "last page": ebsco.last_page(first_page, first(record, ".//artinfo/ppct")),
        "doi": first(record, ".//artinfo/ui[@type='doi']"),
        "url": first(record, ".//pLink/url"),
    }
