"""Cleaning, tokens and n-grams: the one path that text takes, in training and in scoring."""
