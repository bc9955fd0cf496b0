"""The stages of dvc.yaml, one module each, and the means to run them under DVC and Prefect."""
