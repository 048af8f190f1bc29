"""Whether a delivery meets its terms, and how much evidence it takes to tell."""
