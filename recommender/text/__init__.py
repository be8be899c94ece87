"""From text to terms: words, stems, phrases, acronyms, spelling and languages."""
