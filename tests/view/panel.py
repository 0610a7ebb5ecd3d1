"""Finds things in the page's panel."""


def heading(page, text):
    return page.get_by_role("heading", name=text, exact=True)


def value(page, label):
    return page.locator(f'[data-value="{label}"]')
