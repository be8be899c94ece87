"""From papers and a profile to scores that explain themselves. Nothing here touches a disk."""
