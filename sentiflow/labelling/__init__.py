"""Which rows a person should look at next: doubtful labels, and texts worth labelling."""
