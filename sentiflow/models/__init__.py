"""Model families. Each is a module that fits the `Family` protocol; params.yaml names it."""
