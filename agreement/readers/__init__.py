"""Files to studies. Each format is a module that produces `Ratings`; `assemble` does the rest."""
