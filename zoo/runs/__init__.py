"""Training, testing, run folders, stored weights and prediction."""
