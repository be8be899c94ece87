"""The seven pages, and the forms that only one of them has."""
