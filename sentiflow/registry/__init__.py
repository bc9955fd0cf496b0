"""All that talks to MLflow: runs, versions, the gate and the history of the champion."""
