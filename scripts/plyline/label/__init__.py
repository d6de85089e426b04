"""`label`: exact values for many positions."""
