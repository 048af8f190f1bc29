"""Statistics on a study: coefficients, their intervals, classes and confusion."""
