"""A paper's own PDF: its title, authors, abstract and ids, from the first pages."""
