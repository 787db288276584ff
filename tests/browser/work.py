"""Files to work on, and the steps of some work."""

import io
import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.project.tables import customers

from .driver import go_to, settle, type_number, upload


def customers_file(folder):
    customers().to_csv(folder / "customers.csv", index=False)
    return folder / "customers.csv"


def workbook_file(folder):
    """Its first sheet has a title above the header, and its second has none."""
    people = pd.DataFrame({"who": [f"Person {n}" for n in range(45)], "h": np.arange(45) ** 1.1 % 17})
    with pd.ExcelWriter(folder / "book.xlsx") as book:
        customers().to_excel(book, sheet_name="Titled", index=False, startrow=1)
        book.sheets["Titled"].write(0, 0, "Our customers")
        people.assign(w=np.arange(45) ** 1.3 % 11).to_excel(book, sheet_name="People", index=False)
    return folder / "book.xlsx"


def literal(text):
    """Finds users' text, which is shown with word joiners around its punctuation."""
    return re.compile("\u2060?".join(map(re.escape, text)))


def first_name(page):
    return page.get_by_role("textbox", name="Name of cluster 1")


def upload_and_name(page, path):
    upload(page, path)
    go_to(page, "Results", "Who is in them?")
    type_number(page, "Number of clusters", 2)
    first_name(page).fill("Regulars")
    first_name(page).press("Enter")
    settle(page)
    expect(page.locator("html")).to_have_attribute("data-kept", "yes")


def downloaded(page, button):
    with page.expect_download() as started:
        page.get_by_role("button", name=button).last.click()
    return started.value.suggested_filename, started.value.path().read_bytes()


def labelled_download(page):
    name, content = downloaded(page, "Download the table with clusters")
    return name, pd.read_csv(io.BytesIO(content))
