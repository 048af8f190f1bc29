"""One module for each kind of answer. `agreement.core.kind` has the protocol that they share."""
