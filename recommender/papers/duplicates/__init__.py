"""Tell which records are one paper, and merge them."""
