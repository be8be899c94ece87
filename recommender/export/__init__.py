"""What a reader takes along: a calendar, a printable schedule, a digest."""
