"""From corpus files to batches: reading, noise and labels. Nothing here needs torch."""
