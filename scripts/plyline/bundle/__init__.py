"""`bundle`: a submission for Kaggle's ConnectX."""
