"""What the measures mean for a batch: advice, findings, subsets and the items to read."""
