"""What a model is trained on, and graded by. This alone needs NumPy."""
