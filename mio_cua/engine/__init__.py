"""Executes one tool call: finds its target, checks it, sends input, and writes the receipt and trace."""
