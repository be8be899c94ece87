"""What a collection holds: labelled clusters of papers, and a map of them."""
