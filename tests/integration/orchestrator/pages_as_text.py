"""A page's words, without its markup."""

from bs4 import BeautifulSoup


def words(reply):
    main = BeautifulSoup(reply.raise_for_status().text, "html.parser").main
    return " ".join(main.get_text(" ").split())
