"""Use a trained model: one Predictor stands behind every interface."""
