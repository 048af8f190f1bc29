"""What single cells and columns hold: labels, numbers, times and the words of headers."""
