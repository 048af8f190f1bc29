"""Files to studies. `reading.py` lists the steps in their order."""
