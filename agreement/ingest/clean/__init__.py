"""From the table of answers to a study: joining, naming, renames, repeats and the ledger."""
